package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.domain.name.TableName;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** Why a write's rows cannot be kept exactly. The write itself may go on. */
final class NotKept extends Exception {
    @Serial
    private static final long serialVersionUID = 1;

    private final transient @Nullable TableName about;
    private final String sentence;

    NotKept(String sentence) {
        this(null, sentence);
    }

    private NotKept(@Nullable TableName about, String sentence) {
        super(sentence, null, false, false);
        this.about = about;
        this.sentence = sentence;
    }

    /** The sentence has {@code %s} for the table's name. */
    static NotKept about(TableShape table, String sentence) {
        return new NotKept(table.name(), sentence.replace("%s", table.name().name()));
    }

    @Nullable
    TableName table() {
        return about;
    }

    String sentence() {
        return sentence;
    }
}
