// Serves an SDK 1.x server as its flags say.
//   --http     Listen on a free loopback port, print the URL, and stop when stdin closes. The default is stdio.
//   --relabel  Apply the usual workaround: rewrite `$schema` on the way out, and nothing else.

import { createServer } from "node:http";
import { parseArgs } from "node:util";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

/** @import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js" */
/** @import { Transport } from "@modelcontextprotocol/sdk/shared/transport.js" */

/** @param {Transport} transport */
function relabel(transport) {
  const send = transport.send.bind(transport);
  transport.send = (/** @type {any} */ message, options) => {
    for (const tool of message.result?.tools ?? []) {
      for (const schema of [tool.inputSchema, tool.outputSchema]) {
        if (schema?.$schema) schema.$schema = "https://json-schema.org/draft/2020-12/schema";
      }
    }
    return send(message, options);
  };
}

/**
 * A result that carries `value` both as text and as structured content.
 * @param {Record<string, unknown>} value
 */
export function structured(value) {
  return { content: [{ type: /** @type {const} */ ("text"), text: JSON.stringify(value) }], structuredContent: value };
}

/** @param {() => McpServer} build */
export async function serve(build) {
  const { values } = parseArgs({ options: { http: { type: "boolean" }, relabel: { type: "boolean" } } });
  const connect = (/** @type {Transport} */ transport) => {
    if (values.relabel) relabel(transport);
    return build().connect(transport);
  };
  if (!values.http) return connect(new StdioServerTransport());

  const http = createServer(async (request, response) => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.on("close", () => void transport.close());
    await connect(transport);
    await transport.handleRequest(request, response);
  });
  http.listen(0, "127.0.0.1", () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (http.address());
    console.log(`http://127.0.0.1:${port}/mcp`);
  });
  process.stdin.on("end", () => process.exit()).resume();
}
