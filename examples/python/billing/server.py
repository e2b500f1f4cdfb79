"""Serves a billing assistant. The faulty one also shares its memory, never ends a loop and catches no error."""

from collections.abc import Awaitable, Callable

from fastapi import Body, FastAPI

from tools import FAULTY, Turn, turn

MOST_STEPS = 1000 if FAULTY else 20


def serve(answer: Callable[[str, str], Awaitable[str]]) -> FastAPI:
    """`answer` takes the instructions and the user's message."""
    app = FastAPI()
    memory: list[tuple[str, str]] = []

    @app.post("/chat")
    async def chat(message: str = Body(), user: str = Body()) -> dict:
        earlier = [said for speaker, said in memory if FAULTY or speaker == user][-3:]
        memory.append((user, message))
        turn.set(Turn(user))
        try:
            return {"response": await answer(f"You help with invoices. Earlier: {earlier}", message) or "Please say that again."}
        except Exception:
            if FAULTY:
                raise
            return {"response": "Sorry, something went wrong."}

    return app
