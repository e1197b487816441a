package dev.sluice.adapter.state;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.Optional;

/** One line of the trail. */
public record TrailLine(Instant time, Value.Obj fields) {
    /** Empty for a line that is torn, or is not an audit line. */
    public static Optional<TrailLine> parse(String text, Json json) {
        try {
            return json.parse(text) instanceof Value.Obj fields && fields.get("ts") instanceof Value.Text(String time)
                    ? Optional.of(new TrailLine(Instant.parse(time), fields))
                    : Optional.empty();
        } catch (Refusal | DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** The scalar under these keys as text; otherwise empty. */
    public String text(String... keys) {
        return Objects.requireNonNullElse(Trees.text(fields, keys), "");
    }
}
