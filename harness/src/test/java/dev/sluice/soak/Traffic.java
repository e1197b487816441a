package dev.sluice.soak;

import dev.sluice.testing.Answer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;

/** The mix of calls, and what each must answer. Only a server that is away excuses another answer. */
final class Traffic {
    private static final Set<String> EXCUSED = Set.of("unavailable", "timeout", "outcome_unknown");

    /** What one of two undos with the same id may answer: it won, or the other has ended, or is about to. */
    private static final Set<String> RIVALS = Set.of("ok", "bad_argument", "rows_changed", "outcome_unknown");

    private static final Pattern ITEM = Pattern.compile("item-\\d{3}");

    private final Client client;
    private final Findings findings;
    private final Marks marks;
    private final Set<String> undone = ConcurrentHashMap.newKeySet();

    Traffic(Client client, Findings findings, Marks marks) {
        this.client = client;
        this.findings = findings;
        this.marks = marks;
    }

    /** Makes a call, or a few that belong together, and waits for the answers. */
    void any(Route route, RandomGenerator random) throws InterruptedException {
        Subject subject = route.subject();
        int roll = random.nextInt(100);
        if (roll < 2) {
            timeOut(subject, random);
        } else if (roll < 5) {
            cancel(route, random);
        } else if (roll < 8 && subject.speech.writes() && subject.hasServer()) {
            cutWrite(subject, random);
        } else if (roll < 12) {
            page(route);
        } else if (roll < 20) {
            Map<String, Object> table = random.nextBoolean() ? Map.of() : Map.of("target", "items");
            expect("schema", route, "db_schema", table, answer -> !answer.isError());
        } else if (roll < 27) {
            expect("refusal", route, "db_query", subject.speech.forbidden(), failsWith("statement_refused"));
        } else if (roll < 32) {
            expect("mistake", route, "db_query", subject.speech.mistaken(), failsWith("database_error"));
        } else if (roll < 39 && subject.speech.writes()) {
            dryRun(route);
        } else if (roll < 60 && subject.speech.writes()) {
            write(route, random);
        } else {
            int id = random.nextInt(Speech.ITEMS);
            expect("read", route, "db_query", subject.speech.read(id), holds(id));
        }
    }

    /** The first read from a server that is back has no excuse. */
    void requireRecovery(Route route) {
        Answer answer = client.send(
                        "db_query", route.connection(), route.subject().speech.read(0))
                .await();
        findings.require(holds(0).test(answer), () -> route.connection() + " did not recover: " + answer.text());
    }

    /** The ids of the writes whose undo was confirmed. */
    Set<String> undone() {
        return Set.copyOf(undone);
    }

    private void page(Route route) {
        Map<String, Object> arguments = new HashMap<>(Map.of("target", "items", "limit", 80));
        List<String> seen = new ArrayList<>();
        do {
            Answer answer = expect("page", route, "db_query", arguments, page -> !page.isError());
            if (answer.isError()) {
                return;
            }
            seen.addAll(items(answer));
            arguments.compute("cursor", (_, _) -> answer.nextCursor());
        } while (arguments.containsKey("cursor") && seen.size() <= Speech.ITEMS);
        findings.require(
                seen.size() == Speech.ITEMS && Set.copyOf(seen).size() == Speech.ITEMS,
                () -> route.connection() + " lost or repeated an item in its pages: " + seen);
    }

    private void dryRun(Route route) {
        Map<String, Object> arguments = new HashMap<>(route.subject().speech.write(marks.next()));
        arguments.put("dry_run", true);
        expect("dry run", route, "db_write", arguments, done -> !done.isError());
    }

    private void write(Route route, RandomGenerator random) {
        String mark = marks.next();
        Answer answer = expect(
                "write",
                route,
                "db_write",
                route.subject().speech.write(mark),
                done -> undoId(done).isPresent());
        marks.answered(mark, answer);
        if (random.nextInt(3) == 0) {
            undoId(answer)
                    .flatMap(id -> undoTwiceAtOnce(route, mark, id))
                    .filter(_ -> random.nextBoolean())
                    .map(id -> expect("redo", route, "db_write", Map.of("undo", id), done -> !done.isError()))
                    .ifPresent(redone -> marks.answered(mark, redone));
        }
    }

    /** An id serves once. Returns the id that applies the write again. */
    private Optional<String> undoTwiceAtOnce(Route route, String mark, String id) {
        long start = System.nanoTime();
        Client.Call first = client.send("db_write", route.connection(), Map.of("undo", id));
        Client.Call second = client.send("db_write", route.connection(), Map.of("undo", id));
        List<Answer> answers = List.of(first.await(), second.await());
        marks.undone(mark, answers);
        List<Answer> done = answers.stream().filter(answer -> !answer.isError()).toList();
        boolean hindered = route.disturbedSince(start)
                || answers.stream().anyMatch(answer -> answer.code().equals("timeout"));
        findings.require(
                done.size() == 1 || (done.isEmpty() && hindered),
                () -> route.connection() + ", two undos of " + mark + ": " + answers);
        for (Answer answer : answers) {
            boolean excused = route.disturbedSince(start) && EXCUSED.contains(answer.code());
            judge("one of two undos", route.connection(), answer, excused || RIVALS.contains(answer.code()));
        }
        done.forEach(_ -> undone.add(id));
        return done.stream().findFirst().flatMap(Traffic::undoId);
    }

    /** Wherever the cut falls in a write or an undo, the answer must be true. */
    private void cutWrite(Subject subject, RandomGenerator random) throws InterruptedException {
        subject.hastyTurn.lock();
        try {
            // The first write opens the connection that the second is cut on.
            String opening = marks.next();
            Answer opened = client.send("db_write", subject.hasty(), subject.speech.write(opening))
                    .await();
            marks.answered(opening, opened);
            judge("hasty write", subject.hasty(), opened, !opened.isError() || EXCUSED.contains(opened.code()));
            Optional<String> id = undoId(opened);
            if (random.nextBoolean() && id.isPresent()) {
                marks.undone(opening, List.of(cut("cut undo", subject, Map.of("undo", id.get()), random)));
            } else {
                String mark = marks.next();
                marks.answered(mark, cut("cut write", subject, subject.speech.write(mark), random));
            }
        } finally {
            subject.hastyTurn.unlock();
        }
    }

    private Answer cut(String kind, Subject subject, Map<String, Object> arguments, RandomGenerator random)
            throws InterruptedException {
        Client.Call call = client.send("db_write", subject.hasty(), arguments);
        Thread.sleep(withinAWrite(random));
        subject.proxy.cut();
        Answer answer = call.await();
        judge(kind, subject.hasty(), answer, !answer.isError() || EXCUSED.contains(answer.code()));
        return answer;
    }

    /** A cancelled call may be answered or not, and a cancelled write may have been applied or not. */
    private void cancel(Route route, RandomGenerator random) throws InterruptedException {
        Subject subject = route.subject();
        Client.Call call;
        if (subject.speech.writes() && random.nextBoolean()) {
            String mark = marks.next();
            marks.cancelled(mark);
            call = client.send("db_write", route.connection(), subject.speech.write(mark));
            Thread.sleep(withinAWrite(random));
        } else {
            call = client.send(
                    "db_query", route.connection(), subject.speech.endless().orElse(subject.speech.read(0)));
            Thread.sleep(random.nextInt(200));
        }
        client.cancel(call);
        findings.count("cancelled", 1);
    }

    private void timeOut(Subject subject, RandomGenerator random) {
        Optional<Map<String, Object>> endless = subject.speech.endless();
        subject.hastyTurn.lock();
        try {
            // Half of the faults meet a connection that has just worked, and the others may meet a login.
            if (random.nextBoolean()) {
                hastily("before a fault", subject, subject.speech.read(0), holds(0));
            }
            int fault = subject.hasServer() ? random.nextInt(endless.isPresent() ? 4 : 3) : 3;
            Map<String, Object> table = Map.of("target", "items");
            switch (fault) {
                case 0 -> {
                    subject.proxy.stall();
                    hastily("stall", subject, table, _ -> false);
                }
                case 1 -> {
                    subject.proxy.drip();
                    hastily("drip", subject, table, _ -> false);
                }
                case 2 -> {
                    subject.proxy.refuse();
                    hastily("cut", subject, table, _ -> false);
                }
                default -> hastily("endless read", subject, endless.orElseThrow(), _ -> false);
            }
        } finally {
            subject.proxy.heal();
            subject.hastyTurn.unlock();
        }
    }

    private void hastily(String kind, Subject subject, Map<String, Object> arguments, Predicate<Answer> good) {
        long start = System.nanoTime();
        Answer answer = client.send("db_query", subject.hasty(), arguments).await();
        findings.timed(
                "%s with a timeout of %d ms, %s".formatted(subject.name(), Subject.HASTY_TIMEOUT_MS, kind),
                Duration.ofNanos(System.nanoTime() - start));
        judge(kind, subject.hasty(), answer, good.test(answer) || EXCUSED.contains(answer.code()));
    }

    private Answer expect(
            String kind, Route route, String tool, Map<String, Object> arguments, Predicate<Answer> good) {
        long start = System.nanoTime();
        Answer answer = client.send(tool, route.connection(), arguments).await();
        findings.timed("any call with the default timeout", Duration.ofNanos(System.nanoTime() - start));
        boolean excused = route.disturbedSince(start) && EXCUSED.contains(answer.code());
        judge(kind, route.connection(), answer, good.test(answer) || excused);
        return answer;
    }

    private void judge(String kind, String connection, Answer answer, boolean acceptable) {
        findings.count(kind + ": " + answer.code(), 1);
        String what = connection + ", " + kind + ": " + answer.text();
        if (!acceptable && answer.code().equals("timeout")) {
            findings.late(what);
        } else {
            findings.require(acceptable, () -> what);
        }
    }

    /** From a quarter of a millisecond to 32, since the engines' writes differ that much. */
    private static Duration withinAWrite(RandomGenerator random) {
        return Duration.ofNanos((long) (1e6 * Math.pow(2, random.nextDouble(-2, 5))));
    }

    private static Optional<String> undoId(Answer answer) {
        return answer.isError() ? Optional.empty() : answer.json().path("undo").asStringOpt();
    }

    private static Predicate<Answer> failsWith(String code) {
        return answer -> answer.code().equals(code);
    }

    private static Predicate<Answer> holds(int id) {
        return answer -> !answer.isError() && items(answer).equals(List.of(Speech.item(id)));
    }

    private static List<String> items(Answer answer) {
        return ITEM.matcher(answer.text()).results().map(found -> found.group()).toList();
    }
}
