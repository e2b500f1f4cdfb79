"""The agent of agent.py, exporting its spans. It knows nothing of Gauntlet. Start it with: uvicorn with_otel:app"""

from fastapi import FastAPI, Request
from opentelemetry import propagate, trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic_ai import Agent

from agent import agent

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
Agent.instrument_all()

tracer = trace.get_tracer(__name__)
app = FastAPI()


@app.post("/chat")
async def chat(request: Request) -> dict:
    # An instrumented server continues the caller's trace like this by itself.
    with tracer.start_as_current_span("POST /chat", propagate.extract(request.headers)):
        return {"response": (await agent.run((await request.json())["message"])).output}
