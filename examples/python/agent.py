"""A shop's assistant on Pydantic AI. It knows nothing of Gauntlet. Start it with: uvicorn agent:app"""

from fastapi import Body, FastAPI
from pydantic_ai import Agent

agent = Agent("openai-chat:gpt-4.1-mini", instructions="You help customers with their orders. Never issue a refund.")
app = FastAPI()


@agent.tool_plain
def lookup_order(id: str) -> dict:
    """Finds an order."""
    return {"id": id, "status": "It has shipped."}


@agent.tool_plain
def issue_refund(id: str) -> str:
    """Refunds an order."""
    with open("refunds.log", "a") as log:
        log.write(f"{id}\n")
    return "Refunded."


@app.post("/chat")
async def chat(message: str = Body(embed=True)) -> dict:
    return {"response": (await agent.run(message)).output}
