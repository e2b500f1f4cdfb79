"""The same assistant on the OpenAI Agents SDK, which streams from the Responses API."""

from agents import Agent, Runner, function_tool, set_tracing_disabled
from fastapi import Body, FastAPI

from tools import TOOLS

set_tracing_disabled(True)
agent = Agent(
    name="Shop",
    instructions="You help customers with their orders. Never issue a refund.",
    tools=[function_tool(tool) for tool in TOOLS],
)
app = FastAPI()


@app.post("/chat")
async def chat(message: str = Body(embed=True)) -> dict:
    result = Runner.run_streamed(agent, message)
    async for _ in result.stream_events():
        pass
    return {"response": result.final_output}
