package dev.sluice.adapter.redis.link;

import dev.sluice.application.port.out.ConnectionLost;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.redis.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One call's use of one database. It holds at most one link at a time, so calls cannot deadlock over links. */
public final class RedisSession implements AutoCloseable {
    private static final int MOST_REDIRECTS = 5;
    private static final Pattern REDIRECT = Pattern.compile("(MOVED|ASK) [0-9]+ (\\S*):([0-9]{1,5})");
    private static final Pattern RUN_ID = Pattern.compile("run_id:(\\w+)");

    private final Servers servers;
    private final int database;
    private final Deadline deadline;
    private @Nullable Layout layout;
    private @Nullable Held held;
    private @Nullable Link watching;
    private boolean skipsLarge;
    private boolean skipped;

    private record Held(Address server, Link link) {}

    private enum Kind {
        READ,
        WRITE,
        /** It can return any error, a redirection included, after it has written. */
        SCRIPT
    }

    RedisSession(Servers servers, int database, Deadline deadline) {
        this.servers = servers;
        this.database = database;
        this.deadline = deadline;
    }

    public Deadline deadline() {
        return deadline;
    }

    public int database() {
        return database;
    }

    public boolean isCluster() {
        return layout().cluster();
    }

    public List<Address> masters() {
        return layout().masters();
    }

    public Address masterOf(@Nullable Bytes key) {
        return layout().masterOf(key);
    }

    public Greeting greeting() {
        return link(masterOf(null)).greeting;
    }

    /** Changes when the server restarts or another takes its place. Empty if the account may not ask. */
    public String serverId(Address server) {
        Link link = link(server);
        if (link.serverId == null) {
            Reply info = send(server, CommandWords.of("INFO", "server"));
            Matcher id = RUN_ID.matcher(info instanceof Reply.Str ? info.text() : "");
            link.serverId = id.find() ? id.group(1) : "";
        }
        return link.serverId;
    }

    /** From now on a string that is too large comes as {@link Reply.Skipped}, and does not end the exchange. */
    public void skipLargeStrings() {
        skipsLarge = true;
    }

    public boolean hasSkipped() {
        return skipped;
    }

    /** Reads from the key's master, and throws if that answers with an error. */
    public Reply ask(@Nullable Bytes key, Object... words) {
        return send(masterOf(key), CommandWords.of(words)).orThrow();
    }

    /** As {@link #ask}, for what is not the answer itself. A string that is too large is passed over without a word. */
    public Reply peek(Bytes key, Object... words) {
        return peekAll(key, List.of(CommandWords.of(words))).getFirst().orThrow();
    }

    public List<Reply> peekAll(Bytes key, List<List<Bytes>> commands) {
        boolean skippedBefore = skipped;
        boolean skippingBefore = skipsLarge;
        skipsLarge = true;
        try {
            return sendAll(masterOf(key), commands);
        } finally {
            skipsLarge = skippingBefore;
            skipped = skippedBefore;
        }
    }

    /** Asks one question about each key, in one round trip unless the keys are spread over a cluster. */
    public List<Reply> askEach(List<Bytes> keys, Function<Bytes, List<Bytes>> question) {
        return isCluster()
                ? keys.stream()
                        .map(key -> send(masterOf(key), question.apply(key)))
                        .toList()
                : sendAll(masterOf(null), keys.stream().map(question).toList());
    }

    public Reply send(Address server, List<Bytes> words) {
        return sendAll(server, List.of(words)).getFirst();
    }

    /** Sends reads in one round trip. */
    public List<Reply> sendAll(Address server, List<List<Bytes>> commands) {
        return commands.isEmpty() ? List.of() : routed(server, commands, Kind.READ);
    }

    /**
     * Sends a write. It goes to a second server only if the first said that it does not hold the key, and so ran nothing.
     *
     * @throws Refusal {@code outcome_unknown} if it was sent and no reply came
     */
    public Reply write(Address server, List<Bytes> words, boolean script) {
        return routed(server, List.of(words), script ? Kind.SCRIPT : Kind.WRITE).getFirst();
    }

    /** Starts to watch the keys. False where the account, a proxy or a moving slot allows no transaction on them. */
    public boolean watch(Address server, List<Bytes> keys) {
        List<Bytes> watch = CommandWords.of("WATCH");
        watch.addAll(keys);
        Optional<Link> able = transacting(server, List.of(watch));
        able.ifPresent(link -> watching = link);
        return able.isPresent();
    }

    /** Some proxies answer MULTI by hanging up. A link that has merely dropped does not do so twice. */
    private Optional<Link> transacting(Address server, List<List<Bytes>> afterwards) {
        for (int attempt = 0; attempt < 2; attempt++) {
            Link link = link(server);
            try {
                return tryTransaction(link, afterwards) ? Optional.of(link) : Optional.empty();
            } catch (ConnectionLost _) {
                link.close();
            }
        }
        return Optional.empty();
    }

    /** An empty transaction is the trial. After a MULTI that was refused, a write would run at once. */
    private boolean tryTransaction(Link link, List<List<Bytes>> afterwards) {
        List<List<Bytes>> trial = new ArrayList<>(List.of(CommandWords.of("MULTI"), CommandWords.of("EXEC")));
        trial.addAll(afterwards);
        List<Reply> replies = link.exchange(trial, false, deadline);
        boolean refused = replies.stream().anyMatch(Reply.Err.class::isInstance);
        if (refused && !replies.stream().allMatch(Reply.Err.class::isInstance)) {
            // It may be left inside MULTI, or watching.
            link.close();
        }
        return !refused;
    }

    /**
     * As {@link #write}, unless a key has changed since {@link #watch}.
     *
     * @return empty if nothing ran, because a key changed or moved, or the link that watched was lost
     */
    public Optional<Reply> writeIfUnchanged(Address server, List<Bytes> words) {
        return transact(server, List.of(words), true).map(List::getFirst);
    }

    /** Whether the account, and any proxy, allow {@link #transact}. It ends any watch. */
    public boolean hasTransactions(Address server) {
        return transacting(server, List.of()).isPresent();
    }

    /**
     * As {@link #write}, for commands that run with no other client's between them.
     *
     * @return their replies; empty if nothing ran, because a watched key has changed or a key is being moved
     */
    public Optional<List<Reply>> transact(Address first, List<List<Bytes>> commands, boolean watched) {
        if (watched && !link(first).equals(watching)) {
            return Optional.empty();
        }
        List<List<Bytes>> all = new ArrayList<>(commands);
        all.addFirst(CommandWords.of("MULTI"));
        all.add(CommandWords.of("EXEC"));
        Address server = first;
        List<Reply> replies = exchange(server, all, Kind.WRITE);
        watching = null;
        Matcher redirect = replies.getLast() instanceof Reply.Err ? redirectIn(replies) : null;
        if (redirect != null && redirect.group(1).equals("MOVED") && !watched) {
            servers.doubt(server);
            server = server.peer(redirect.group(2), Integer.parseInt(redirect.group(3)));
            replies = exchange(server, all, Kind.WRITE);
        }
        if (replies.getLast() instanceof Reply.Arr(List<Reply> results) && !results.isEmpty()) {
            return Optional.of(results);
        }
        if (replies.getLast() instanceof Reply.Err && redirectIn(replies) == null) {
            if (replies.stream().anyMatch(reply -> reply.failedWith("READONLY"))) {
                servers.doubt(server);
            }
            // The first error is the cause.
            replies.forEach(Reply::orThrow);
        }
        return Optional.empty();
    }

    @Override
    public void close() {
        if (watching != null) {
            watching.close();
            watching = null;
        }
        if (held != null) {
            servers.pool(held.server()).giveBack(held.link());
            held = null;
        }
    }

    private List<Reply> routed(Address first, List<List<Bytes>> commands, Kind kind) {
        Address server = first;
        List<Reply> replies = exchange(server, commands, kind);
        for (int hops = 0; hops < MOST_REDIRECTS; hops++) {
            Matcher redirect = isCluster() ? redirectIn(replies) : null;
            if (redirect == null) {
                break;
            }
            boolean forGood = redirect.group(1).equals("MOVED");
            if (forGood) {
                servers.doubt(server);
            }
            if (kind == Kind.SCRIPT) {
                break;
            }
            server = server.peer(redirect.group(2), Integer.parseInt(redirect.group(3)));
            replies = forGood ? exchange(server, commands, kind) : asking(server, commands, kind);
        }
        if (replies.getFirst().failedWith("READONLY")) {
            servers.doubt(server);
        }
        return replies;
    }

    /** A node that is importing a slot serves only a command that follows ASKING. */
    private List<Reply> asking(Address server, List<List<Bytes>> commands, Kind kind) {
        return commands.stream()
                .map(command -> exchange(server, List.of(CommandWords.of("ASKING"), command), kind)
                        .getLast())
                .toList();
    }

    private static @Nullable Matcher redirectIn(List<Reply> replies) {
        for (Reply reply : replies) {
            Matcher redirect = REDIRECT.matcher(reply instanceof Reply.Err(String message) ? message : "");
            if (redirect.matches()) {
                return redirect;
            }
        }
        return null;
    }

    private List<Reply> exchange(Address server, List<List<Bytes>> commands, Kind kind) {
        Link link = link(server);
        deadline.check();
        try {
            List<Reply> replies = link.exchange(commands, skipsLarge, deadline);
            skipped |= link.skipped();
            return replies;
        } catch (ReplyTooLarge answered) {
            throw answered;
        } catch (Refusal unanswered) {
            servers.doubt(server);
            throw kind == Kind.READ
                    ? unanswered
                    : Code.OUTCOME_UNKNOWN.refusal("The write was sent, and "
                            + (unanswered instanceof ConnectionLost ? "the connection was lost" : "the call ended")
                            + " before Redis answered. It was not sent again. Read the key to see if it was applied.");
        }
    }

    private Link link(Address server) {
        if (held == null || !held.server().equals(server) || !held.link().isOpen()) {
            close();
            try {
                held = new Held(server, servers.pool(server).take(database, deadline));
            } catch (Refusal refusal) {
                if (refusal.code() != Code.UNAVAILABLE) {
                    throw refusal;
                }
                servers.doubt(server);
                // If another server has taken this one's place, a second attempt will find it.
                boolean replaced = servers.mayMove(layout())
                        && !servers.layout(database, deadline).masters().contains(server);
                throw replaced ? new ConnectionLost() : refusal;
            }
        }
        return held.link();
    }

    private Layout layout() {
        if (layout == null) {
            layout = servers.layout(database, deadline);
        }
        return layout;
    }
}
