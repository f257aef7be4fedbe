// The server on HTTP, with the tool list that `tooldef migrate` wrote. It prints its URL.

import { createServer } from "node:http";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { buildServer } from "./build.mjs";

import { readFileSync } from "node:fs";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const migrated = JSON.parse(readFileSync(new URL("tools.json", import.meta.url), "utf8"));

function buildPatchedServer() {
  const server = buildServer();
  // This comes after the last registerTool, and replaces the SDK's own handler.
  server.server.setRequestHandler(ListToolsRequestSchema, () => migrated);
  return server;
}

const http = createServer(async (request, response) => {
  const server = buildPatchedServer();
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response);
});

http.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", () => {
  const address = /** @type {import("node:net").AddressInfo} */ (http.address());
  console.log(`http://${address.address}:${address.port}/mcp`);
});
