# /// script
# requires-python = ">=3.14,<3.15"
# dependencies = ["ag-ui-langgraph==0.0.47", "langgraph==1.3.7", "langchain-openai==1.8.11", "fastapi", "uvicorn"]
# ///
"""A LangGraph agent with a shared count and a refund that needs approval. Run it with `uv run`."""

from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from langchain_core.messages import ToolMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import MemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, ToolRuntime
from langgraph.types import Command, interrupt
from serve import app, serve


class State(MessagesState):
    tools: list  # The adapter puts the app's tools here.
    count: int


@tool
def increment(runtime: ToolRuntime) -> Command:
    """Adds one to the count."""
    count = runtime.state["count"] + 1
    result = ToolMessage(f"The count is {count}.", tool_call_id=runtime.tool_call_id)
    return Command(update={"count": count, "messages": [result]})


@tool
def refund(order: int) -> str:
    """Refunds an order."""
    answer = interrupt({"message": f"Refund order {order}?"})
    return f"Refunded order {order}." if answer.get("approved") else "The refund was denied."


OWN_TOOLS = [increment, refund]


async def model(state: State):
    llm = ChatOpenAI(model="gpt-4o").bind_tools([*OWN_TOOLS, *state["tools"]])
    return {"messages": [await llm.ainvoke(state["messages"])]}


def after_model(state: State):
    """A call of one of the app's tools ends the run. The browser answers it in the next."""
    called = {call["name"] for call in state["messages"][-1].tool_calls}
    return "tools" if called & {own.name for own in OWN_TOOLS} else END


graph = (
    StateGraph(State)
    .add_node(model)
    .add_node("tools", ToolNode(OWN_TOOLS))
    .add_edge(START, "model")
    .add_conditional_edges("model", after_model)
    .add_edge("tools", "model")
    .compile(checkpointer=MemorySaver())
)

add_langgraph_fastapi_endpoint(app, LangGraphAgent(name="desk", graph=graph))
serve()
