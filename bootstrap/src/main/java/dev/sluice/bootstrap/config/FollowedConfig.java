package dev.sluice.bootstrap.config;

import dev.sluice.application.port.out.Log;
import dev.sluice.domain.value.Truncation;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The config that is in force while its file changes. A saved file can only narrow it, and what one save has narrowed
 * the next cannot widen again. Only a text that a person has accepted takes over whole.
 */
public final class FollowedConfig {
    private final ConfigSource source;
    private final Path file;
    private final Log log;
    private final Consumer<Config> check;
    private final ConfigFiles first;

    private volatile InForce inForce;
    private volatile Look lastLook;
    private ConfigLoader accepted;
    private final Set<String> acceptancesSeen = new HashSet<>();

    /**
     * A config, and how it stands to the file.
     *
     * @param edition counts from 0, and rises whenever the connections are to be made anew
     * @param note what every answer has to say, if the file is not what is in force
     */
    public record InForce(
            Config config, long edition, @Nullable String note) {
        InForce noting(@Nullable String other) {
            return new InForce(config, edition, other);
        }

        InForce followedBy(Config next) {
            return new InForce(next, edition + 1, null);
        }
    }

    private record Look(FileStamp stamp, boolean settled, List<String> texts) {
        boolean standsFor(FileStamp now) {
            // Not the records' own equals, whose first use would add milliseconds to the first call.
            return settled && stamp.attributes().equals(now.attributes());
        }
    }

    /** Starts from the file as it is, or throws its mistakes. The check may throw more, of any config that would take over. */
    public FollowedConfig(ConfigSource source, Log log, Consumer<Config> check) {
        this.check = check;
        this.source = source;
        this.file = source.config();
        this.log = log;
        // Each before what it vouches for, so that a change in between is seen next time.
        Instant now = Instant.now();
        FileStamp stamp = FileStamp.of(file);
        acceptancesSeen.add(Acceptance.last(source).id());
        first = ConfigFiles.readIfThere(source);
        accepted = new ConfigLoader(first, null);
        inForce = new InForce(accepted.loadToStart(), 0, null);
        check.accept(inForce.config());
        lastLook = new Look(stamp, stamp.isSettledAt(now), first.texts());
    }

    /** As of the last look. */
    public InForce inForce() {
        return inForce;
    }

    /** Looks at the file, which costs one {@code stat} unless it has just changed. */
    public void catchUp() {
        if (!lastLook.standsFor(FileStamp.of(file))) {
            look();
        }
    }

    /** The same, for a look that no call is waiting for. It leaves alone a file that may still be half written. */
    public void catchUpIfQuietFor(Duration quiet) {
        FileStamp stamp = FileStamp.of(file);
        if (!lastLook.standsFor(stamp) && stamp.isOlderThan(quiet, Instant.now())) {
            look();
        }
    }

    /** Has the file take over whole, as a restart would, or throws its mistakes. */
    public synchronized void takeOver() {
        look();
        takeOver(first.hasConfig() ? first.readAgain() : ConfigFiles.readIfThere(source));
    }

    private synchronized void look() {
        Instant now = Instant.now();
        FileStamp stamp = FileStamp.of(file);
        if (lastLook.standsFor(stamp)) {
            return;
        }
        Acceptance acceptance = Acceptance.last(source);
        boolean isNew = acceptancesSeen.add(acceptance.id());
        List<String> texts = List.of();
        try {
            ConfigFiles files = first.readAgain();
            texts = files.texts();
            if (isNew && acceptance.covers(files)) {
                takeOver(files);
            } else if (!stamp.equals(lastLook.stamp()) || !texts.equals(lastLook.texts())) {
                narrow(new ConfigLoader(files, accepted).load());
            }
        } catch (ConfigException mistakes) {
            keepLastGood(mistakes.first(), String.valueOf(mistakes.getMessage()));
        } catch (RuntimeException | StackOverflowError fault) {
            // Its message may quote the file.
            String what = "reading it failed with " + fault.getClass().getSimpleName() + ".";
            keepLastGood(what, what);
        }
        // What could not be read is tried again, since the cause may pass without a change to this file.
        lastLook = new Look(stamp, stamp.isSettledAt(now) && !texts.isEmpty(), texts);
    }

    private void keepLastGood(String firstMistake, String all) {
        String note = "The saved config has a mistake, so the last good one is in force. Tell the person: "
                + Truncation.cut(firstMistake, 300);
        if (!note.equals(inForce.note())) {
            log.warn("The last good config stays in force. " + all);
        }
        inForce = inForce.noting(note);
    }

    private void takeOver(ConfigFiles files) {
        ConfigLoader loader = new ConfigLoader(files, null);
        Config next = loader.load();
        check.accept(next);
        inForce = inForce.followedBy(next);
        accepted = loader;
    }

    private void narrow(Config saved) {
        Config before = inForce.config();
        Config both = before.and(saved);
        boolean waits = !both.hasAllOf(saved)
                || !before.closed().entrySet().containsAll(saved.closed().entrySet());
        inForce =
                (both.equals(before.and(before)) ? inForce : inForce.followedBy(both)).noting(waits ? waiting() : null);
    }

    private String waiting() {
        return "The config has changed. What it narrows holds now, and the rest waits until a person runs `sluice reload`"
                + (source.namesConfig() || source.envFile() != null ? ", naming this server's files," : "")
                + " in their own terminal.";
    }
}
