package dev.sluice.domain.redis;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.PersonalNames;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.redis.CommandSpec.Shape;
import dev.sluice.domain.redis.CommandSpec.Use;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Refuses a command that a masked value could steer, or that would carry one to where it is not masked. */
final class CommandMasking {
    private static final long MOST_WORK = 100_000_000;

    private static final Set<String> LOOKUPS = Set.of("SISMEMBER", "ZSCORE");

    private final Command command;
    private final MaskedKeys maskedKeys;

    private CommandMasking(Command command, MaskedKeys maskedKeys) {
        this.command = command;
        this.maskedKeys = maskedKeys;
    }

    static MaskPlan plan(Command command, Masking masking) {
        return new CommandMasking(command, new MaskedKeys(masking)).plan();
    }

    private MaskPlan plan() {
        List<Bytes> sources = command.sources();
        Bytes masked = sources.stream()
                .filter(key -> maskedKeys.masksKey(key.text()))
                .findFirst()
                .orElse(null);
        Use use = command.use();
        if (command.destination() != null) {
            checkCarrying(command.word(command.destination()), masked, use);
        }
        if (masked != null && looksUp(masked)) {
            return MaskPlan.BY_KEY;
        }
        if (masked != null && use != Use.BLIND && use != Use.SHOWS && use != Use.MOVES) {
            throw MaskedKeys.refusal(masked, "compared, measured or computed with, as " + command.name() + " would");
        }
        if (use == Use.TESTS_FIELD) {
            checkField();
        } else if (use == Use.TESTS && !command.isScript()) {
            checkOperands();
        }

        TableName table = sources.size() == 1 ? TableName.of(command.key().text()) : null;
        if (command.spec().shape() == Shape.BY_KEY) {
            return new KeyPlans.EachKey(table, maskedKeys);
        }
        return masked != null && showsValues()
                ? new KeyPlans.Hidden(
                        maskedKeys.label(masked.text()),
                        command.name().equals("GET") && maskedKeys.pseudonymizesKey(masked.text()))
                : new KeyPlans.Shown(table, maskedKeys, command.spec().use() == Use.SHOWS && !command.isScript());
    }

    /** Whether it asks a set of tokens or sessions for one member that the caller already has. */
    private boolean looksUp(Bytes key) {
        return LOOKUPS.contains(command.name())
                && maskedKeys
                        .lookup(key.text())
                        .accepts(Value.of(command.word(2).text()));
    }

    private boolean showsValues() {
        return switch (command.name()) {
            case "SET" -> command.has("GET");
            case "RENAME", "RENAMENX", "COPY" -> false;
            default -> command.spec().use() != Use.BLIND;
        };
    }

    private void checkField() {
        Bytes field = command.word(2);
        boolean counts = command.name().startsWith("HINCRBY") && MaskedKeys.namesCount(field.name());
        if (maskedKeys.masksField(command.key(), field, counts ? Column.Kind.NUMBER : Column.Kind.TEXT)) {
            throw Masking.refusal(
                    null, field.name(), "measured or computed with", "HEXISTS, HSET and HDEL work on the field.");
        }
    }

    /** A member that is JSON could have its masked part guessed, or be found letter by letter with a range. */
    private void checkOperands() {
        if (command.sources().isEmpty()) {
            return;
        }
        TableName key = TableName.of(command.key().text());
        long work = 0;
        for (Bytes word : command.words()) {
            String text = word.text();
            // Each name in the JSON is matched together with the key.
            work += text.chars().filter(c -> c == '"').count() * key.name().length();
            if (work > MOST_WORK) {
                throw Code.TOO_LARGE.refusal(
                        "This is too much JSON to check for masked names under so long a key. Send fewer or smaller members.");
            }
            Optional<String> name = maskedKeys.maskedJsonKey(key, text);
            if (name.isPresent()) {
                throw Masking.refusal(
                        null, name.get(), "compared inside a stored element", "Select elements by position.");
            }
        }
    }

    private void checkCarrying(Bytes destination, @Nullable Bytes masked, Use use) {
        if (masked != null && !(use == Use.MOVES && maskedKeys.masksKey(destination.text()))) {
            throw MaskedKeys.refusal(masked, "copied or moved to where it would show");
        }
        if (maskedKeys.pseudonymizesKey(destination.text())
                && !command.sources().stream().map(Bytes::text).allMatch(maskedKeys::pseudonymizesKey)) {
            throw Code.MASKED_COLUMN.refusal("The destination is pseudonymized, so its pseudonym could be compared with"
                    + " that of a guess. Only another pseudonymized key can be copied or moved there.");
        }
        Masking masking = maskedKeys.masking();
        if (masked != null || masking.isOff() || maskedKeys.masksKey(destination.text())) {
            return;
        }
        for (Bytes source : command.sources()) {
            if (masking.coversPeopleIn(TableName.of(source.text()))
                    && !masking.coversPeopleIn(TableName.of(destination.text()))) {
                throw uncovered(PersonalNames.PRESET);
            }
            checkEntries(masking.mask(), source, destination);
            checkEntries(masking.unmask(), destination, source);
        }
    }

    /** An entry such as {@code user:*.phone} depends on the key's name, so it must cover both keys or neither. */
    private static void checkEntries(List<Glob> entries, Bytes covered, Bytes other) {
        for (Glob entry : entries) {
            String pattern = entry.pattern();
            for (int dot = pattern.indexOf('.'); dot >= 0; dot = pattern.indexOf('.', dot + 1)) {
                Glob keys = new Glob(pattern.substring(0, dot));
                if (keys.matches(covered.text()) && !keys.matches(other.text())) {
                    throw uncovered(pattern);
                }
            }
        }
    }

    private static Refusal uncovered(String entry) {
        return Code.MASKED_COLUMN.refusal("The masking entry " + entry + " covers only one of the keys, so a masked"
                + " field could show at the destination. Choose a destination that it covers alike, or ask a person to"
                + " change the entry.");
    }
}
