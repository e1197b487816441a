package dev.sluice.adapter.mcp;

import dev.sluice.domain.value.Value;
import org.jspecify.annotations.Nullable;

/** One family of protocol revisions. The SDK has a separate server for each. */
interface Era {
    /**
     * Answers a request, on the calling thread.
     *
     * @param call the tool call that the request is, if it is one
     */
    Outbox.Part answer(Value id, Message request, @Nullable ToolCall call);
}
