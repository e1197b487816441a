package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Exports;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.ExportFormat;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;

/** Keeps each published export as the list of its items. */
final class ListExports implements Exports {
    final List<List<Value>> published = new ArrayList<>();
    int open;

    @Override
    public Draft start(ConnectionSpec connection, ExportFormat format) {
        List<Value> items = new ArrayList<>();
        open++;
        return new Draft() {
            @Override
            public void columns(List<Column> columns) {}

            @Override
            public void add(Value item) {
                items.add(item);
            }

            @Override
            public Published publish() {
                published.add(items);
                return new Published("/exports/" + published.size(), items.size(), List.of());
            }

            @Override
            public void close() {
                open--;
            }
        };
    }
}
