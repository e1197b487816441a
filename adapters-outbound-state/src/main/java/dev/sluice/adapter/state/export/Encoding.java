package dev.sluice.adapter.state.export;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Spells items in one format: first into a draft, and from that into the file. */
interface Encoding {
    void columns(List<Column> columns);

    void add(Value item);

    void flush();

    /** Makes the file from all that was written to the draft. */
    void copy(InputStream draft, BoundedOutput file) throws IOException;

    /** How the file differs from the values that it was given. */
    default List<String> notes() {
        return List.of();
    }
}
