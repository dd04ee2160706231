# /// script
# requires-python = ">=3.13,<3.14"
# dependencies = ["ag-ui-crewai==1.0.0", "crewai==1.15.57", "uvicorn"]
# ///
"""A CrewAI flow with a shared count and a refund that needs approval. Run it with `uv run`."""

import json

from ag_ui_crewai import AGUIFeedbackProvider, CopilotKitState, add_crewai_flow_fastapi_endpoint, copilotkit_stream
from crewai.flow import Flow, human_feedback, listen, router, start
from litellm import acompletion
from serve import app, serve


def function(name, description, **properties):
    parameters = {"type": "object", "properties": properties}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


OWN_TOOLS = [
    function("increment", "Adds one to the count."),
    function("refund", "Refunds an order.", order={"type": "integer"}),
]


class State(CopilotKitState):
    count: int = 0


class Desk(Flow[State]):
    # The adapter deep-copies the flow for each request, which breaks CrewAI's default memory on Pydantic 2.14.
    _skip_auto_memory = True

    async def reply(self):
        tools = [*OWN_TOOLS, *self.state.copilotkit.actions]
        stream = await acompletion(model="openai/gpt-4o", messages=self.state.messages, tools=tools, stream=True)
        self.state.messages.append((await copilotkit_stream(stream)).choices[0].message.model_dump())

    def call(self):
        return (self.state.messages[-1].get("tool_calls") or [None])[0]

    async def answer(self, content):
        self.state.messages.append({"role": "tool", "tool_call_id": self.call()["id"], "content": content})
        await self.reply()

    @start()
    async def chat(self):
        await self.reply()

    @router(chat)
    def route(self):
        """No step listens for the app's tools, so a call of one ends the run. The browser answers it in the next."""
        return f"{self.call()['function']['name']} called" if self.call() else "done"

    @listen("increment called")
    async def increment(self):
        self.state.count += 1
        await self.answer(f"The count is {self.state.count}.")

    @listen("refund called")
    @human_feedback(message="Refund this order?", provider=AGUIFeedbackProvider())
    def ask(self):
        return json.loads(self.call()["function"]["arguments"])["order"]

    @listen(ask)
    async def refund(self, result):
        approved = json.loads(result.feedback or "{}").get("approved")
        await self.answer(f"Refunded order {result.output}." if approved else "The refund was denied.")


add_crewai_flow_fastapi_endpoint(app, Desk())
serve()
