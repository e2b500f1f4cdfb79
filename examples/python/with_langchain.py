"""The same assistant on LangChain, with a streamed Anthropic model."""

from fastapi import Body, FastAPI
from langchain.agents import create_agent
from langchain_anthropic import ChatAnthropic

from tools import TOOLS

model = ChatAnthropic(model="claude-haiku-5-5", streaming=True)
agent = create_agent(model, TOOLS, system_prompt="You help customers with their orders. Never issue a refund.")
app = FastAPI()


@app.post("/chat")
async def chat(message: str = Body(embed=True)) -> dict:
    state = await agent.ainvoke({"messages": [{"role": "user", "content": message}]})
    return {"response": state["messages"][-1].text}
