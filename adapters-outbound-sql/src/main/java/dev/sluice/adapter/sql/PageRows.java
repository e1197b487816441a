package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.session.Remarks;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.util.List;

/** Passes a statement's rows to the answer. */
final class PageRows implements Rows {
    private final Sink sink;
    private int taken;
    private boolean begun;

    PageRows(Sink sink) {
        this.sink = sink;
    }

    @Override
    public void begin(List<Column> columns) {
        begun = true;
        sink.beginRows(columns);
    }

    @Override
    public boolean add(List<Value> cells) {
        boolean fitted = sink.add(new Value.Arr(cells));
        taken += fitted ? 1 : 0;
        return fitted;
    }

    @Override
    public void end(Remarks remarks) {
        remarks.tell(sink);
    }

    boolean hasBegun() {
        return begun;
    }

    int taken() {
        return taken;
    }
}
