package dev.sluice.adapter.mcp;

import dev.sluice.application.port.in.Connections;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.value.Value;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a call's name leads to: one of Sluice's tools, or a saved query that runs as one.
 *
 * @param reader makes the request from the arguments, or refuses them
 */
public record NamedTool(Tool tool, Function<@Nullable Value, Request> reader) {
    public static NamedTool of(Tool tool) {
        return new NamedTool(tool, arguments -> Arguments.read(tool, arguments));
    }

    public static Optional<NamedTool> find(String name, Connections connections) {
        return Tool.labelled(name)
                .map(NamedTool::of)
                .or(() -> connections.savedQueries().stream()
                        .filter(saved -> saved.toolName().equals(name))
                        .findFirst()
                        .map(saved -> new NamedTool(saved.tool(), new SavedArguments(saved)::read)));
    }
}
