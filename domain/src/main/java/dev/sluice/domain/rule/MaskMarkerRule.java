package dev.sluice.domain.rule;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.mask.Pseudonyms;
import dev.sluice.domain.mask.SecretText;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A model that copies an answer back into a write would store {@code ***}, or half a value, over the real one. */
final class MaskMarkerRule implements Rule {
    /** A masked key inside JSON that is being written as text. */
    private static final Pattern MASK_IN_JSON = Pattern.compile("[:\\[,]\\s*+\\\\*+\"\\*\\*\\*\\\\*+\"");

    /** The cut marker, also as JSON encoders escape it. */
    private static final List<String> CUT_FORMS = List.of(Value.CUT, Value.CUT.replace("…", "\\u2026"));

    @Override
    public Optional<Refusal> objection(AccessRequest call) {
        if (!call.request().tool().writes()) {
            return Optional.empty();
        }
        if (call.connection().masking().hasPseudonyms() && texts(call).anyMatch(Pseudonyms::occurIn)) {
            return Optional.of(
                    Code.BAD_ARGUMENT.refusal("The write holds a pseudonym, which is stored nowhere and would"
                            + " destroy the real value. Leave that column or key out, and choose rows by their id."));
        }
        if (texts(call).noneMatch(MaskMarkerRule::isMarker)) {
            return Optional.empty();
        }
        return Optional.of(Code.BAD_ARGUMENT.refusal("The write holds " + Value.MASK + " or " + Value.CUT
                + ", which stand in for a masked or cut value and would destroy the real one."
                + " Leave that column or key out, and change only what should change."));
    }

    private static Stream<String> texts(AccessRequest call) {
        return Stream.concat(
                call.literals().stream(), call.request().params().stream().flatMap(Value::strings));
    }

    private static boolean isMarker(String text) {
        return text.equals(Value.MASK)
                || SecretText.holdsMask(text)
                || CUT_FORMS.stream().anyMatch(text::contains)
                || (text.contains(Value.MASK) && MASK_IN_JSON.matcher(text).find());
    }
}
