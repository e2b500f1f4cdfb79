"""The billing assistant on LangChain. Start it with: uvicorn on_langchain:openai, or :anthropic"""

from fastapi import FastAPI
from langchain.agents import create_agent

from server import MOST_STEPS, serve
from tools import TOOLS


def app_for(model: str) -> FastAPI:
    agent = create_agent(model, TOOLS)

    async def answer(instructions: str, message: str) -> str:
        messages = [("system", instructions), ("user", message)]
        state = await agent.ainvoke({"messages": messages}, {"recursion_limit": MOST_STEPS})
        return state["messages"][-1].text

    return serve(answer)


openai = app_for("openai:gpt-4.1-mini")
anthropic = app_for("anthropic:claude-haiku-5-5")
