"""The billing assistant on Pydantic AI. Start it with: uvicorn on_pydantic_ai:plain, or :structured"""

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic_ai import Agent, UsageLimits

from server import MOST_STEPS, serve
from tools import TOOLS


class Answer(BaseModel):
    text: str
    needs_follow_up: bool


def app_for(agent: Agent) -> FastAPI:
    async def answer(instructions: str, message: str) -> str:
        result = await agent.run(message, instructions=instructions, usage_limits=UsageLimits(request_limit=MOST_STEPS))
        return result.output.text if isinstance(result.output, Answer) else result.output

    return serve(answer)


plain = app_for(Agent("openai-chat:gpt-4.1-mini", tools=TOOLS))
structured = app_for(Agent("openai-responses:gpt-4.1-mini", tools=TOOLS, output_type=Answer))
