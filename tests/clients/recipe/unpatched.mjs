// The same server on stdio, with the tool list that the SDK writes. Only `tooldef migrate` runs it.

import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { buildServer } from "./build.mjs";

await buildServer().connect(new StdioServerTransport());
