package dev.sluice.domain.document.mongo;

import dev.sluice.domain.mask.KeyMask;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.Pseudonyms;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Masks what the connection's own entries would miss in documents that were moved or joined.
 *
 * @param widened null if they miss nothing
 * @param listed the pseudonymized field that {@code distinct} lists, if that is the operation
 */
record DocumentPlan(
        TableName table,
        @Nullable Masking widened,
        PseudonymFields stored,
        @Nullable String listed,
        Json json) implements MaskPlan {
    private static final String DOCUMENTS = "documents";
    private static final String VALUES = "values";
    private static final Pattern QUOTED_VALUE =
            Pattern.compile("[{\\[]|(?<=language override unsupported: )|" + Tripwires.REPORT);

    @Override
    public Value apply(String key, Value value, Consumer<String> masked) {
        if (listed != null && key.equals(VALUES)) {
            masked.accept(listed);
            return KeyMask.hide(value);
        }
        return widened == null ? value : new KeyMask(widened, table, json, masked).apply(value);
    }

    @Override
    public Value pseudonymize(String key, Value value, Value masked, Pseudonyms pseudonyms) {
        return switch (key) {
            case VALUES -> listed == null ? masked : pseudonyms.of(value);
            case DOCUMENTS -> pseudonyms.within(value, masked, (path, _) -> isPseudonymized(path));
            default -> masked;
        };
    }

    /** Not {@link FieldPath#of}, which refuses a path as long as a stored one may be. */
    private boolean isPseudonymized(String path) {
        return stored.has(new FieldPath(List.of(path.split("\\.", -1))));
    }

    /**
     * No operator is ever given a masked value alone, but the server quotes the documents and arrays around one. A text
     * index also quotes any subdocument's {@code language}.
     */
    @Override
    public String maskError(String message) {
        Matcher quoted = QUOTED_VALUE.matcher(message);
        return quoted.find() ? message.substring(0, quoted.start()) + "(value withheld)" : message;
    }
}
