package dev.sluice.soak;

import dev.sluice.testing.Answer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Compares what the answers said of each write with what the databases and the audit trail hold. */
final class Marks {
    private static final Pattern MARK = Pattern.compile("mark\\d+");

    private final AtomicInteger made = new AtomicInteger();

    /** A mark must be stored if its write was confirmed, and otherwise may be. One that is not here may not. */
    private final Map<String, Boolean> confirmed = new ConcurrentHashMap<>();

    String next() {
        return "mark" + made.incrementAndGet();
    }

    void answered(String mark, Answer answer) {
        if (!answer.isError() || answer.code().equals("outcome_unknown")) {
            confirmed.put(mark, !answer.isError());
        }
    }

    /** Takes the answers to attempts at one undo of the mark's write. One that failed must have changed nothing. */
    void undone(String mark, List<Answer> answers) {
        if (answers.stream().anyMatch(answer -> !answer.isError())) {
            confirmed.remove(mark);
        } else if (answers.stream().anyMatch(answer -> answer.code().equals("outcome_unknown"))) {
            confirmed.put(mark, false);
        }
    }

    void cancelled(String mark) {
        confirmed.put(mark, false);
    }

    void check(String storedText, String intentText, Findings findings) {
        Set<String> recorded = Set.copyOf(in(intentText));
        Set<String> stored = new HashSet<>();
        for (String mark : in(storedText)) {
            findings.require(stored.add(mark), () -> mark + " was applied twice");
            findings.require(recorded.contains(mark), () -> mark + " was applied with no intent in the audit trail");
            findings.require(confirmed.containsKey(mark), () -> mark + " was applied, against its answer");
        }
        confirmed.forEach((mark, sure) -> {
            findings.require(!sure || stored.contains(mark), () -> mark + " was confirmed, and is not stored");
            if (!sure) {
                findings.count("writes cancelled or unknown, " + (stored.contains(mark) ? "" : "not ") + "stored", 1);
            }
        });
        findings.count("writes stored", stored.size());
    }

    private static List<String> in(String text) {
        return MARK.matcher(text).results().map(MatchResult::group).toList();
    }
}
