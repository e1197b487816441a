package dev.sluice.domain.sql;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.sql.SettingStatement.Assignment;
import dev.sluice.domain.sql.dialect.Forbidden;
import dev.sluice.domain.sql.dialect.SettingRule;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What a migration tool prints around its statements: BEGIN, COMMIT and settings. None of that text is sent, since the
 * store has a transaction and settings of its own.
 */
final class BatchFrame {
    private static final Set<String> NOISE = Words.of("WORK TRANSACTION DEFERRED IMMEDIATE EXCLUSIVE");
    private static final Set<String> WRITES_ROWS = Words.of("INSERT REPLACE UPDATE DELETE SELECT WITH CALL");
    private static final Set<String> NO_HOME = Set.of("", "$user", "\"$user\"", "pg_catalog");
    private static final Set<String> ON = Words.of("on true yes 1");
    private static final Set<String> OFF = Words.of("off false no 0");
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?) ?(ms|s|min|h|d|)");
    private static final Map<String, Long> UNITS =
            Map.of("ms", 1L, "s", 1000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    private final List<Tokens> statements = new ArrayList<>();
    private final Map<Integer, List<Setting>> settings = new HashMap<>();
    private final Set<String> skipped = new LinkedHashSet<>();

    /** The skipped settings under which the batch now expects values to be stored. */
    private final Set<String> shaping = new LinkedHashSet<>();

    /** The places of the statements that were written for foreign keys that are off. */
    private final BitSet withoutKeys = new BitSet();

    private boolean keysOff;
    private boolean open;
    private boolean outside;
    private int transactions;

    private BatchFrame() {}

    /** A lone BEGIN or SET has no frame. It was meant for later calls, and the reader refuses it. */
    static BatchFrame around(List<Tokens> batch) {
        BatchFrame frame = new BatchFrame();
        if (batch.size() == 1) {
            frame.statements.addAll(batch);
            return frame;
        }
        batch.forEach(frame::add);
        if (frame.open) {
            throw Code.STATEMENT_REFUSED.refusal(
                    "The batch has a BEGIN and no COMMIT. No transaction stays open after a"
                            + " call: end it with COMMIT, and use dry_run to try it out.");
        }
        if (frame.statements.isEmpty() && frame.transactions == 0) {
            throw Forbidden.SESSION.refusal("A call that only makes settings");
        }
        return frame;
    }

    /** The rest. There is none in a migration that changes nothing in the database. */
    List<Tokens> statements() {
        return statements;
    }

    List<Setting> settingsBefore(int index) {
        return settings.getOrDefault(index, List.of());
    }

    boolean expectsKeysOff(int index) {
        return withoutKeys.get(index);
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (transactions > 1 || (transactions == 1 && outside)) {
            notes.add("A COMMIT inside the batch commits nothing early.");
        }
        if (!skipped.isEmpty()) {
            notes.add("These settings are skipped, and the connection's own hold: " + String.join(", ", skipped) + ".");
        }
        return notes;
    }

    private void add(Tokens tokens) {
        boolean bare =
                IntStream.range(1, tokens.size()).allMatch(at -> tokens.get(at).in(NOISE));
        if (bare && !open && (tokens.at("BEGIN") || tokens.at("START", "TRANSACTION"))) {
            open = true;
        } else if (bare && open && (tokens.at("COMMIT") || tokens.at("END"))) {
            open = false;
            transactions++;
        } else {
            SettingStatement.read(tokens)
                    .ifPresentOrElse(all -> all.forEach(one -> set(one, tokens)), () -> keep(tokens));
        }
    }

    private void keep(Tokens tokens) {
        boolean writesRows = tokens.peek().in(WRITES_ROWS)
                || IntStream.range(0, tokens.size())
                        .anyMatch(at -> tokens.get(at).is("SELECT"));
        if (writesRows && !shaping.isEmpty()) {
            throw Code.STATEMENT_REFUSED.refusal("A batch cannot set " + String.join(" or ", shaping)
                    + ", and the statement on line " + tokens.firstLine()
                    + " could store other values without it. If it would not, leave the setting out.");
        }
        outside |= !open;
        withoutKeys.set(statements.size(), keysOff);
        statements.add(tokens);
    }

    private void set(Assignment assignment, Tokens tokens) {
        String name = assignment.name();
        SettingRule rule = tokens.dialect().settings().get(name);
        if (rule == null) {
            throw refusal("The setting", tokens);
        }
        if (assignment.values().isEmpty()) {
            shaping.remove(name);
            keysOff &= !(rule instanceof SettingRule.ForeignKeys);
            skipped.add(name);
            return;
        }
        String value = String.join(",", assignment.values()).toLowerCase(Locale.ROOT);
        Optional<? extends Setting> setting = switch (rule) {
            case SettingRule.Skipped _ -> Optional.empty();
            case SettingRule.Shortens(long unit) -> limit(name, value, unit, tokens);
            case SettingRule.Switches _
            when ON.contains(value) || OFF.contains(value) -> Optional.of(new Setting.Switch(name, ON.contains(value)));
            case SettingRule.Assumed(Set<String> values) when values.contains(value) -> Optional.empty();
            case SettingRule.Switches _, SettingRule.Assumed _ -> throw refusal("This value of " + name, tokens);
            case SettingRule.ShapesValues _ -> {
                shaping.add(name);
                yield Optional.empty();
            }
            case SettingRule.ForeignKeys _ -> {
                keysOff = !ON.contains(value);
                yield Optional.empty();
            }
            case SettingRule.Path _ ->
                assignment.values().stream()
                        .filter(schema -> !NO_HOME.contains(schema))
                        .findFirst()
                        .map(Setting.Home::new);
        };
        setting.ifPresent(settings.computeIfAbsent(statements.size(), _ -> new ArrayList<>())::add);
        if (setting.isEmpty() || rule instanceof SettingRule.Path) {
            skipped.add(name);
        }
    }

    /** Empty for zero, which lifts a limit. */
    private static Optional<Setting> limit(String name, String value, long unit, Tokens tokens) {
        Matcher duration = DURATION.matcher(value);
        if (!duration.matches()) {
            throw refusal("This value of " + name, tokens);
        }
        long millis = Math.round(Double.parseDouble(duration.group(1)) * UNITS.getOrDefault(duration.group(2), unit));
        return millis == 0
                ? Optional.empty()
                : Optional.of(new Setting.Limit(name, Math.min(millis, Integer.MAX_VALUE)));
    }

    private static Refusal refusal(String what, Tokens tokens) {
        return Code.STATEMENT_REFUSED.refusal(what + " on line " + tokens.firstLine()
                + " could change what the batch means or what limits it, so it is refused. Leave it out.");
    }
}
