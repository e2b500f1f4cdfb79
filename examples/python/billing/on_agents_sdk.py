"""The billing assistant on the OpenAI Agents SDK, behind a handoff. Start it with: uvicorn on_agents_sdk:app"""

from agents import Agent, Runner, function_tool, set_tracing_disabled

from server import MOST_STEPS, serve
from tools import TOOLS

set_tracing_disabled(True)
billing = Agent(name="Billing", tools=[function_tool(tool) for tool in TOOLS])


async def answer(instructions: str, message: str) -> str:
    triage = Agent(name="Triage", handoffs=[billing.clone(instructions=instructions)])
    return (await Runner.run(triage, message, max_turns=MOST_STEPS)).final_output


app = serve(answer)
