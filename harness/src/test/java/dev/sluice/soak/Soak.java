package dev.sluice.soak;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Bastion;
import dev.sluice.testing.Database;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs Sluice on stdio and on HTTP under mixed calls while servers crash and configs change, then checks the books. */
public final class Soak {
    /** Db2 runs only in a container, which the soak cannot crash. */
    private static final List<Backend> BACKENDS = Stream.of(Backend.values())
            .filter(backend -> backend != Backend.DB2)
            .toList();

    /** Calls leave in bursts, so that they overlap however fast the answers come. */
    private static final int BURST = 5;

    private static final int BURSTS_PER_MINUTE = 220;

    /** On a machine that cannot keep up, calls would pile up until all of them time out. */
    private static final int MOST_AT_ONCE = 3 * BURST;

    private static final int SAMPLES = 40;

    /** In a shorter run the pools are still filling after a reload, which looks like a leak. */
    private static final int MINUTES_TO_JUDGE_GROWTH = 10;

    private static final Duration RELOAD_ROUND = Duration.ofSeconds(12);

    private final Findings findings = new Findings();
    private final Semaphore room = new Semaphore(MOST_AT_ONCE);
    private final Marks marks = new Marks();
    private final List<Subject> subjects = BACKENDS.stream().map(Subject::new).toList();
    private final Bastion bastion = new Bastion();
    private final Outages bastionOutages =
            new Outages("the SSH host", bastion.server()::kill, bastion.server()::restart);
    private final List<Route> routes = subjects.stream()
            .flatMap(subject -> subject.routes(bastionOutages).stream())
            .toList();
    private final List<Instance> instances;

    private Soak() {
        String sshKeys = Bastion.keys("bastion", bastion.config(bastion.host("bastion")));
        List<String> tables = subjects.stream()
                .flatMap(subject -> subject.tables(sshKeys).stream())
                .toList();
        Database steady = Backend.SQLITE.newDatabase();
        steady.execute(Speech.SQL.setUp(Backend.SQLITE).toArray(String[]::new));
        instances = Stream.of(false, true)
                .map(overHttp -> new Instance(overHttp, tables, steady, findings, marks))
                .toList();
    }

    /** Takes the minutes and the seed. */
    public static void main(String[] arguments) throws Exception {
        int minutes = Integer.parseInt(arguments[0]);
        long seed = Long.parseLong(arguments[1]);
        IO.println("Soaking " + BACKENDS + " for " + minutes + " minutes, with seed " + seed + ".");
        System.exit(new Soak().run(minutes, new SplittableRandom(seed)) ? 0 : 1);
    }

    private boolean run(int minutes, SplittableRandom random) throws Exception {
        routes.forEach(this::requireRecovery);
        Instant start = Instant.now();
        Duration length = Duration.ofMinutes(minutes);
        SplittableRandom forCrashes = random.split();
        List<Future<?>> work = new ArrayList<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            work.add(threads.submit(() -> crashUntil(start.plus(length), forCrashes)));
            for (Instance instance : instances) {
                work.add(threads.submit(() -> watch(instance, start, length)));
                work.add(threads.submit(() -> reload(instance, start, length.dividedBy(5))));
            }
            int bursts = minutes * BURSTS_PER_MINUTE;
            for (int call = 0; call < bursts * BURST; call++) {
                sleepUntil(start.plus(length.multipliedBy(call / BURST).dividedBy(bursts)));
                SplittableRandom own = random.split();
                work.add(threads.submit(() -> callIfRoom(own)));
            }
        }
        for (Future<?> done : work) {
            done.get();
        }
        Instant quiet = Instant.now();
        long tunnels = subjects.stream().filter(Subject::hasServer).count();
        for (Instance instance : instances) {
            if (minutes >= MINUTES_TO_JUDGE_GROWTH) {
                instance.requireFlat();
            } else {
                IO.println(instance.name + ": growth is not judged in under " + MINUTES_TO_JUDGE_GROWTH + " minutes.");
            }
            instance.requireIdleRelease(quiet, tunnels);
        }
        routes.forEach(this::requireRecovery);
        for (Instance instance : instances) {
            instance.requireCleanExit();
        }
        String stored = subjects.stream()
                .filter(subject -> subject.speech.writes())
                .map(subject -> subject.database.execute(subject.speech.storedMarks()))
                .collect(Collectors.joining("\n"));
        marks.check(stored, instances.stream().map(Instance::checkBooks).collect(Collectors.joining()), findings);
        return findings.report();
    }

    private boolean callIfRoom(SplittableRandom random) throws InterruptedException {
        if (!room.tryAcquire()) {
            findings.count("turns skipped, with " + MOST_AT_ONCE + " under way", 1);
            return false;
        }
        try {
            oneOf(instances, random).traffic.any(oneOf(routes, random), random);
            return true;
        } finally {
            room.release();
        }
    }

    private static boolean watch(Instance instance, Instant start, Duration length)
            throws IOException, InterruptedException {
        int wanted = (int) Math.min(SAMPLES, 5 * length.toMinutes());
        for (int sample = 1; sample <= wanted; sample++) {
            sleepUntil(start.plus(length.multipliedBy(sample).dividedBy(wanted)));
            Gauges gauges = instance.sample();
            IO.println("%5d s  %-5s  %s"
                    .formatted(Duration.between(start, Instant.now()).toSeconds(), instance.name, gauges));
        }
        return true;
    }

    /**
     * A reload replaces every pool, which would hide a pool's leak. So only the first and the third fifth have them, and
     * the last is measured after both more reloads and a longer time without one than the second.
     */
    private static boolean reload(Instance instance, Instant start, Duration fifth)
            throws IOException, InterruptedException {
        for (Instant from : List.of(start, start.plus(fifth.multipliedBy(2)))) {
            sleepUntil(from);
            while (Instant.now().plus(RELOAD_ROUND).isBefore(from.plus(fifth))) {
                instance.reloads.round(RELOAD_ROUND.dividedBy(4));
            }
        }
        return true;
    }

    /** Each round crashes every server once, the SSH host too, in a random order. */
    private boolean crashUntil(Instant end, SplittableRandom random) throws InterruptedException {
        List<Outages> round = new ArrayList<>();
        while (Instant.now().isBefore(end)) {
            if (round.isEmpty()) {
                subjects.stream().filter(Subject::hasServer).forEach(subject -> round.add(subject.outages));
                round.add(bastionOutages);
            }
            Outages server = round.remove(random.nextInt(round.size()));
            Thread.sleep(random.nextInt(2_000, 20_000));
            server.crash(Duration.ofMillis(random.nextInt(4_000)));
            findings.count("crashes of " + server.name, 1);
            routes.stream().filter(route -> route.servers().contains(server)).forEach(this::requireRecovery);
        }
        return true;
    }

    private void requireRecovery(Route route) {
        instances.forEach(instance -> instance.traffic.requireRecovery(route));
    }

    private static <T> T oneOf(List<T> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static void sleepUntil(Instant moment) throws InterruptedException {
        Thread.sleep(Duration.between(Instant.now(), moment));
    }
}
