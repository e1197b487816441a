/** The tools as MCP clients see them. */
@SuppressWarnings("requires-automatic")
module dev.sluice.adapter.mcp {
    requires transitive dev.sluice.application;
    requires transitive dev.sluice.adapter.common;
    requires transitive org.eclipse.jetty.server;
    requires io.modelcontextprotocol.sdk.mcp.core;
    requires io.modelcontextprotocol.sdk.mcp.json.jackson3;
    requires micrometer.core;
    requires micrometer.registry.prometheus;
    requires org.reactivestreams;
    requires org.slf4j;
    requires reactor.core;
    requires tools.jackson.databind;

    exports dev.sluice.adapter.mcp;
    exports dev.sluice.adapter.mcp.http;
    exports dev.sluice.adapter.mcp.stdio;
}
