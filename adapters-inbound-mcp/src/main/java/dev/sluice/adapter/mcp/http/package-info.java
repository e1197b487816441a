/** MCP's Streamable HTTP transport on Jetty, with the bearer tokens, limits and metrics that a shared server needs. */
@NullMarked
package dev.sluice.adapter.mcp.http;

import org.jspecify.annotations.NullMarked;
