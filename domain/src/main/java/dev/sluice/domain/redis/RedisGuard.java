package dev.sluice.domain.redis;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Judges Redis commands. What it cannot classify, it refuses. */
public final class RedisGuard implements Guard {

    /** Redis matches a pattern by backtracking, once for every key. */
    private static final int MOST_WILDCARDS = 12;

    public RedisGuard() {}

    @Override
    public Operation judge(Request request) {
        if (request.reading().explain()) {
            throw Code.BAD_ARGUMENT.refusal(
                    "Redis has no plans. Leave explain out; db_schema shows a key's type and size.");
        }
        String target = request.target();
        if (request.query() == null) {
            return new RedisOperation.Page(KeyNames.key(Objects.requireNonNull(target)));
        }

        List<Bytes> words = words(request.query(), request.params());
        if (PatternDelete.isNamedBy(words)) {
            if (target != null) {
                throw Code.BAD_ARGUMENT.refusal("The pattern says which keys go. Leave target out.");
            }
            PatternDelete delete = PatternDelete.read(words);
            checkPattern(delete.pattern());
            return delete;
        }
        Command command = CommandReader.read(words);
        checkOptions(command);
        if (target != null && !command.keys().contains(KeyNames.key(target))) {
            throw Code.BAD_ARGUMENT.refusal("A Redis command names its own keys. Leave target out, or give target"
                    + " alone to page through that key.");
        }
        return new RedisOperation.Run(command, CommandAccess.of(command));
    }

    @Override
    public Redacted redact(Request request, Masking masking) {
        MaskedKeys maskedKeys = new MaskedKeys(masking);
        String query = request.query();
        return new Redacted(
                query == null ? null : redactedLine(query, request.params(), maskedKeys),
                request.target() == null ? null : redactedTarget(request.target(), maskedKeys));
    }

    private static List<Bytes> words(String query, List<Value> params) {
        List<Bytes> words = new ArrayList<>(CommandLine.split(query));
        params.forEach(param -> words.add(KeyNames.argument(param)));
        return words;
    }

    private static void checkOptions(Command command) {
        if (command.has("BLOCK")) {
            throw Code.STATEMENT_REFUSED.refusal("Blocking is always refused. Leave BLOCK out, and ask again later.");
        }
        if (command.spec().shape() == CommandSpec.Shape.SETTINGS) {
            OpenSettings.refuseOthers(command);
        }
        if (command.has("DB")) {
            throw Code.STATEMENT_REFUSED.refusal(
                    "Nothing moves between databases. Leave DB out, or read the value and write it in a second call.");
        }
        if (command.name().startsWith("SORT") && (reachesKeys(command, "BY") || reachesKeys(command, "GET"))) {
            throw Code.STATEMENT_REFUSED.refusal("BY and GET patterns read keys that the command does not name. Sort"
                    + " without them (BY nosort and GET # are fine), then fetch those keys with MGET or HGET.");
        }
        if (command.has("MATCH")) {
            checkPattern(command.word(command.at("MATCH")));
        }
    }

    private static void checkPattern(Bytes pattern) {
        if (pattern.text().chars().filter(c -> c == '*').count() > MOST_WILDCARDS) {
            throw Code.TOO_LARGE.refusal("A MATCH pattern may hold " + MOST_WILDCARDS + " stars. Use fewer.");
        }
    }

    /** Without a star, a pattern looks nothing up. */
    private static boolean reachesKeys(Command command, String option) {
        return command.has(option) && command.word(command.at(option)).text().contains("*");
    }

    private static String redactedLine(String query, List<Value> params, MaskedKeys maskedKeys) {
        try {
            List<Bytes> words = words(query, params);
            if (PatternDelete.isNamedBy(words)) {
                return params.isEmpty() ? PatternDelete.read(words).redacted(maskedKeys) : PatternDelete.NAME + " ?";
            }
            Command command = CommandReader.read(words);
            int written = command.words().size() - params.size();
            return RedactedCommand.of(command, written, key -> RedactedCommand.key(key, maskedKeys));
        } catch (Refusal unreadable) {
            // Nothing tells its keys from its values, and its first word may be no command at all.
            Bytes name = Bytes.of(query.strip().split("\\s", 2)[0]);
            boolean known = CommandTable.find(List.of(name)).isPresent() || RefusedCommands.isKnown(name.keyword());
            return known ? name.keyword() + " …" : "?";
        }
    }

    private static String redactedTarget(String target, MaskedKeys maskedKeys) {
        try {
            return RedactedCommand.key(KeyNames.key(target), maskedKeys);
        } catch (Refusal unreadable) {
            return "?";
        }
    }
}
