"""Sends a job's requests through the official Python client, and prints what the client made of the answers.

Usage: python relay.py JOB.json
"""

import asyncio
import json
import sys
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters
from pydantic import BaseModel

Json = dict[str, Any]


def as_on_the_wire(model: BaseModel) -> Json:
    return model.model_dump(mode="json", by_alias=True, exclude_unset=True)


async def send(client: Client, request: Json) -> BaseModel:
    params = request.get("params", {})
    match request["method"]:
        case "tools/call":
            return await client.call_tool(**params)
        case "resources/list":
            return await client.list_resources()
        case "resources/read":
            return await client.read_resource(**params)
        case "prompts/list":
            return await client.list_prompts()
        case "prompts/get":
            return await client.get_prompt(**params)
        case method:
            raise ValueError(f"cannot relay {method}")


async def outcome(client: Client, request: Json) -> Json:
    try:
        return as_on_the_wire(await send(client, request))
    except Exception as error:
        return {"thrown": repr(error)}


async def relay(job: Json) -> Json:
    server = job["server"].get("url") or StdioServerParameters(**job["server"])
    mode = "auto" if job["era"] == "modern" else "legacy"
    async with Client(server, mode=mode, read_timeout_seconds=60, validate_tool_results=True) as client:
        return {
            "protocolVersion": client.protocol_version,
            "serverName": client.server_info and client.server_info.name,
            "tools": as_on_the_wire(await client.list_tools())["tools"],
            "results": [await outcome(client, request) for request in job["requests"]],
        }


if __name__ == "__main__":
    print(json.dumps(asyncio.run(relay(json.loads(Path(sys.argv[1]).read_bytes())))))
