package dev.sluice.adapter.sql.session;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a statement's result. */
public interface Rows {
    Rows IGNORED = _ -> false;

    /** For a statement that gives no row, and so needs no cursor. */
    Rows NONE = new Rows() {
        @Override
        public boolean add(List<Value> cells) {
            return false;
        }

        @Override
        public boolean areFew() {
            return true;
        }
    };

    /** Called once before any row, unless the statement has no result. */
    default void begin(List<Column> columns) {}

    /** Returns whether more are wanted. */
    boolean add(List<Value> cells);

    /** Called after a read, with what its session learnt besides. */
    default void end(Remarks remarks) {}

    /** Whether every cell is wanted as the driver's text, as Sluice's own queries do. */
    default boolean wantsText() {
        return false;
    }

    /** Whether so few can come that they may as well be fetched at once. */
    default boolean areFew() {
        return wantsText();
    }

    /** Passes each row on as text, with null for NULL. */
    static Rows asText(Consumer<List<@Nullable String>> consumer) {
        return asNamedText((cells, _) -> consumer.accept(cells));
    }

    /** The same, with the names of the columns. */
    static Rows asNamedText(BiConsumer<List<@Nullable String>, List<String>> consumer) {
        return new Rows() {
            private List<String> names = List.of();

            @Override
            public void begin(List<Column> columns) {
                names = columns.stream().map(Column::name).toList();
            }

            @Override
            public boolean add(List<Value> cells) {
                List<@Nullable String> texts = new ArrayList<>(cells.size());
                for (Value cell : cells) {
                    texts.add(cell instanceof Value.Text(String text) ? text : null);
                }
                consumer.accept(texts, names);
                return true;
            }

            @Override
            public boolean wantsText() {
                return true;
            }
        };
    }
}
