# /// script
# requires-python = ">=3.15"
# dependencies = ["pydantic-ai-slim[ag-ui,openai]==2.85.0", "fastapi", "uvicorn"]
# ///
"""A Pydantic AI agent with a shared count and a refund that needs approval. Run it with `uv run`."""

from ag_ui.core import StateSnapshotEvent
from fastapi import Request
from pydantic import BaseModel
from pydantic_ai import Agent, DeferredToolRequests, RunContext, ToolReturn
from pydantic_ai.ui import StateDeps
from pydantic_ai.ui.ag_ui import AGUIAdapter
from serve import app, serve


class State(BaseModel):
    count: int = 0


agent = Agent("openai-chat:gpt-4o", deps_type=StateDeps[State], output_type=[str, DeferredToolRequests])


@agent.tool
def increment(context: RunContext[StateDeps[State]]) -> ToolReturn:
    """Adds one to the count."""
    state = context.deps.state
    state.count += 1
    return ToolReturn(f"The count is {state.count}.", metadata=[StateSnapshotEvent(snapshot=state.model_dump())])


@agent.tool_plain(requires_approval=True)
def refund(order: int) -> str:
    """Refunds an order."""
    return f"Refunded order {order}."


@app.post("/")
async def run(request: Request):
    return await AGUIAdapter.dispatch_request(request, agent=agent, deps=StateDeps(State()))


serve()
