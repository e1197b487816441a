package dev.sluice.testing;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** Gives the checkout the start-up cache that an install has, which halves each launch. The next build deletes it. */
final class StartCache {
    /** Making it takes as long as it saves on this many launches, so a run of one small class goes without. */
    private static final int WORTHWHILE = 15;

    /** The installer's own steps. Its {@code isolated} clears the environment, and a checkout needs some. */
    private static final String MAKE = """
            . "$root/scripts/lib/cache.sh"
            isolated() (options=$1 && shift && HOME=$PWD SLUICE_BUILD=never SLUICE_JAVA_OPTS=$options "$@")
            . "$root/scripts/lib/assemble.sh"
            list_classes "$root/bootstrap/target/lib" >"$root/bootstrap/target/classes.list"
            make_cache "$root/sluice" "$root/bootstrap/target"
            """;

    private static final AtomicInteger LAUNCHES = new AtomicInteger();

    private StartCache() {}

    static void countLaunch() {
        if (LAUNCHES.incrementAndGet() == WORTHWHILE) {
            Unchecked.run(StartCache::make);
        }
    }

    /** If another test JVM is making it, this one carries on, and has it a few launches later. */
    private static void make() throws IOException {
        Path target = Sluice.CHECKOUT.resolve("bootstrap/target");
        try (FileChannel lock = FileChannel.open(target.resolve("start.lock"), CREATE, WRITE)) {
            if (lock.tryLock() != null && !Files.exists(target.resolve("start.jsa"))) {
                Command make = Command.of("sh", "-c", MAKE).in(Scratch.folder());
                Map<String, String> environment = make.process().environment();
                environment.keySet().retainAll(Set.of("PATH"));
                environment.put("root", Sluice.CHECKOUT.toString());
                environment.put("JAVA_HOME", System.getProperty("java.home"));
                make.run().orFail();
            }
        }
    }
}
