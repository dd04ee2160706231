"""What the agents here share: a server on loopback, which pages on this machine may call."""

import os

import uvicorn
from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

app = FastAPI()
# Only for `agentUrl`. Behind a runtime, no browser calls the agent.
app.add_middleware(
    CORSMiddleware, allow_origin_regex=r"http://(127\.0\.0\.1|localhost):\d+", allow_methods=["POST"], allow_headers=["*"]
)


def serve():
    uvicorn.run(app, host="127.0.0.1", port=int(os.environ.get("PORT", "8000")), access_log=False)
