package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.JournaledWrite.Prospect;
import dev.sluice.adapter.redis.link.Address;
import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.adapter.redis.link.ReplyTooLarge;
import dev.sluice.adapter.redis.link.Servers;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.redis.CommandSpec.Reach;
import dev.sluice.domain.redis.CommandSpec.Sizing;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what one write command would do, and runs it, once, if that is still what was approved. */
final class Writes {
    /** A key that changes during each of so many readings is a busy one, which WATCH would never let through. */
    private static final int MOST_WATCHES = 3;

    private final RedisCall call;
    private final Servers servers;
    private final RedisSession session;
    private final Command command;

    private record Reading(
            Bounded bounded,
            Findings findings,
            Preview preview,
            @Nullable SetDraw draw) {
        List<Bytes> words() {
            return draw == null ? bounded.words() : draw.words();
        }
    }

    Writes(RedisCall call, Servers servers, Command command) {
        this.call = call;
        this.servers = servers;
        this.session = call.session();
        this.command = command;
    }

    Preview preview() {
        requireOneSlot();
        Preview preview = read(true).preview();
        if (call.request().previewsUndo()
                && JournaledWrite.consider(call, command) instanceof Prospect.Impossible(String why)) {
            preview.cannotUndo(null, why);
        }
        return preview;
    }

    OptionalLong write() {
        session.skipLargeStrings();
        Address master = call.masterFor(command);
        requireOneSlot();
        Prospect prospect = call.request().keepsImages() ? JournaledWrite.consider(call, command) : null;
        JournaledWrite journaled = null;
        int watches = worthWatching() ? MOST_WATCHES : 0;
        while (true) {
            boolean watched = watches-- > 0 && session.watch(master, command.keys());
            Reading reading = read(false);
            reading.preview().confirm();
            if (prospect != null) {
                journaled = begin(prospect, reading);
                prospect = null;
            }
            Optional<Reply> reply;
            try {
                reply = send(master, reading, watched, journaled);
            } catch (ReplyTooLarge applied) {
                call.sink().incomplete("The write was applied, but its reply was too large to show.");
                return reading.preview().affected();
            }
            if (reply.isPresent()) {
                return answer(reading, reply.get().orThrow(), watched);
            }
            if (!watched) {
                prospect = new Prospect.Impossible("Its keys are moving between servers.");
            }
        }
    }

    /** Null if the write is to go without an undo. */
    private @Nullable JournaledWrite begin(Prospect prospect, Reading reading) {
        return switch (prospect) {
            case Prospect.Possible(JournaledWrite write, List<KeyImage> before) -> {
                write.begin(before, reading.findings().effects());
                yield write;
            }
            case Prospect.Impossible(String why) -> {
                call.request().cannotKeep(null, why);
                yield null;
            }
        };
    }

    private Optional<Reply> send(Address master, Reading reading, boolean watched, @Nullable JournaledWrite journaled) {
        if (journaled != null) {
            return journaled.send(List.of(reading.words()), watched).map(List::getFirst);
        }
        return watched ? session.writeIfUnchanged(master, reading.words()) : Optional.of(send(master, reading));
    }

    /** What a person approved must still be there, and what a pop removes must be what was measured. */
    private boolean worthWatching() {
        Reach reach = command.spec().reach();
        boolean onlyAppends = command.name().equals("XADD") && command.options().isEmpty();
        return call.request().isBound()
                ? reach != Reach.ADDITION && reach != Reach.SCRIPT && !onlyAppends
                : command.spec().sizing() == Sizing.POP;
    }

    private void requireOneSlot() {
        if (session.isCluster() && command.keys().size() > 1 && !command.isScript()) {
            // Fails as the write would, if the keys are in several slots.
            List<Bytes> exists = CommandWords.of("EXISTS");
            exists.addAll(command.keys());
            session.send(call.masterFor(command), exists).orThrow();
        }
    }

    private Reading read(boolean shown) {
        Bounded bounded = new CommandNarrower(call, command).bound();
        new Contents(call).checkSliceable(command, bounded);
        Findings findings = new Findings(call, shown);
        switch (command.spec().reach()) {
            case KEYS -> new KeyPreview(call, command, findings).read();
            case ADDITION -> new AdditionPreview(call, command, findings).read();
            case MEMBERS -> new MemberPreview(call, command, findings).read();
            case SELECTION -> new SelectionPreview(call, command, findings).read();
            case RESULT -> new ResultPreview(call, command, findings).read();
            case STREAM -> new StreamPreview(call, command, findings).read(bounded);
            case SCRIPT -> findings.runsScript();
            case NONE, SESSION -> throw new IllegalStateException(command.name() + " changes no key");
        }
        Preview preview = findings.finish(command);
        Removal removal = new Removal(call, command);
        removal.checkShowable();
        return new Reading(bounded, findings, preview, shown ? null : SetDraw.of(call, command, removal));
    }

    private OptionalLong answer(Reading reading, Reply reply, boolean watched) {
        Sink sink = call.sink();
        reading.bounded().reportNarrowing(reply, sink);
        SetDraw draw = reading.draw();
        sink.put("reply", new Shapes(call, command).of(draw == null ? reply : draw.asPopped(reply, sink)));
        if (call.request().isBound() && worthWatching() && !watched) {
            sink.note("What was approved was checked just before the write, and not in one transaction with it: the key"
                    + " is busy, or WATCH is not available.");
        }
        if (command.name().matches("DEL|UNLINK")
                && reply.equals(new Reply.Int(0))
                && command.key().text().contains("*")) {
            sink.note(command.name() + " takes names, not patterns. For a pattern, use DELMATCH.");
        }
        OptionalLong previewed = reading.preview().affected();
        if (previewed.isEmpty()) {
            sink.note("What a script changes cannot be counted, so max_affected_rows did not apply.");
            return previewed;
        }
        return OptionalLong.of(AffectedCount.of(call, command, reply, reading.findings(), previewed.getAsLong()));
    }

    private Reply send(Address master, Reading reading) {
        if (!command.isScript()) {
            return session.write(master, reading.words(), false);
        }
        if (command.keys().isEmpty() && session.isCluster()) {
            call.sink().note("Without a key, this went to one of the cluster's masters only.");
        }
        Reply reply;
        try {
            reply = session.write(master, reading.words(), true);
        } catch (Refusal unanswered) {
            if (unanswered.code() == Code.OUTCOME_UNKNOWN) {
                servers.stopScript(master, command.name().startsWith("FCALL") ? "FUNCTION" : "SCRIPT");
            }
            throw unanswered;
        }
        if (reply instanceof Reply.Err(String message) && mayHaveRun(message)) {
            throw Code.OUTCOME_UNKNOWN.refusal("The script failed, and Redis keeps whatever it had changed by then."
                    + " Check the data before trying again. Redis said: " + message);
        }
        return reply;
    }

    private boolean mayHaveRun(String error) {
        boolean neverStarted = !error.contains(" script: ")
                && Stream.of("NOSCRIPT", "NOPERM", "CROSSSLOT", "ERR Error compiling", "ERR Function not found")
                        .anyMatch(error::startsWith);
        return !neverStarted
                && !command.name().endsWith("_RO")
                && !command.name().endsWith("LOAD");
    }
}
