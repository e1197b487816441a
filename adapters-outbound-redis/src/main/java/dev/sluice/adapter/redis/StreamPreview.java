package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.StoredElements.Element;
import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.application.port.out.Effect.Change;
import dev.sluice.application.port.out.Effect.Count;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.value.Fields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;

/** What a write does to a stream's entries, or to what its consumer groups know of them. */
final class StreamPreview {
    private static final String MESSAGE = "pending message";
    private static final String GROUP = "consumer group";
    private static final Pattern ENTRY_ID = Pattern.compile("[0-9]+(-[0-9]+)?");

    private final RedisSession session;
    private final Command command;
    private final Findings findings;
    private final Bytes key;

    StreamPreview(RedisCall call, Command command, Findings findings) {
        this.session = call.session();
        this.command = command;
        this.findings = findings;
        this.key = command.key();
    }

    void read(Bounded bounded) {
        long asked = bounded.narrowedTo() > 0
                ? bounded.narrowedTo()
                : command.number("COUNT", CommandNarrower.defaultCount(command));
        if (command.has("DELREF")) {
            findings.note("Every consumer group forgets the entries that go, even if they are pending.");
        }
        switch (command.name()) {
            case "XADD" -> add();
            case "XTRIM" -> trim(0);
            case "XDEL", "XDELEX" -> delete();
            case "XACK", "XNACK" -> acknowledge();
            case "XACKDEL" -> {
                acknowledge();
                delete();
            }
            case "XCLAIM" -> claim(ids().size());
            case "XAUTOCLAIM" -> claim(Math.clamp(asked, 0, pendingInGroup(command.word(2))));
            case "XREADGROUP" -> deliver(asked);
            case "XGROUP CREATE" -> createGroup();
            case "XGROUP CREATECONSUMER" -> findings.count(key, Change.INSERT, Count.atMost(1), "consumer");
            case "XGROUP SETID" -> moveGroup();
            case "XGROUP DESTROY" -> drop(GROUP, group(key, command.word(3)));
            default ->
                drop("consumer", named(session.ask(key, "XINFO", "CONSUMERS", key, command.word(3)), command.word(4)));
        }
    }

    private void add() {
        if ((command.has("NOMKSTREAM") || findings.areShown())
                && !KeyContent.of(session, key, "stream").exists()
                && command.has("NOMKSTREAM")) {
            return;
        }
        boolean mayRepeat = command.has("IDMP") || command.has("IDMPAUTO");
        findings.count(key, Change.INSERT, mayRepeat ? Count.atMost(1) : Count.exactly(1), Findings.ELEMENT);
        List<Reply> data = command.data().stream().<Reply>map(Reply.Str::new).toList();
        findings.sample(
                key,
                () -> null,
                new Fields()
                        .put("id", Replies.plain(data.getFirst()))
                        .put("fields", Replies.fields(data.subList(1, data.size())))
                        .build());
        trim(1);
    }

    /** With a tilde, Redis removes only whole nodes of entries, so fewer may go. */
    private void trim(int added) {
        StoredElements stored = new StoredElements(session, key);
        String threshold = command.has("MAXLEN") ? "MAXLEN" : "MINID";
        if (!command.has(threshold)) {
            return;
        }
        long limit = command.number("LIMIT", 0) > 0 ? command.number("LIMIT", 0) : Long.MAX_VALUE;
        long count;
        if (threshold.equals("MAXLEN")) {
            long length = session.ask(key, "XLEN", key).number();
            count = Math.clamp(length + added - Math.max(0, command.number("MAXLEN", 0)), 0, Math.min(length, limit));
        } else {
            String id = whole(command.word(command.at("MINID")));
            count = id.matches("0+-0+")
                    ? 0
                    : stored.countEntries("-", "(" + id, Math.min(limit, findings.worthReading()));
        }
        if (command.has("ACKED") && count > 0) {
            findings.count(key, Change.DELETE, Count.atMost(count), Findings.ELEMENT);
            findings.unknown("Which entries go depends on what every consumer group has acknowledged by then.");
            return;
        }
        boolean roughly = command.word(command.at(threshold) - 1).text().equals("~");
        findings.touch(
                key,
                Change.DELETE,
                roughly ? Count.atMost(count) : Count.exactly(count),
                first -> stored.entries("-", "+", first));
    }

    private void delete() {
        for (List<String> batch :
                ids().stream().gather(Gatherers.windowFixed(200)).toList()) {
            List<Element> found = Pages.shrinking(batch.size(), size -> entries(batch, size));
            boolean sure = !command.has("ACKED") && !command.name().equals("XACKDEL");
            findings.touch(
                    key,
                    Change.DELETE,
                    sure ? Count.exactly(found.size()) : Count.atMost(found.size()),
                    count -> found.subList(0, count));
        }
    }

    private List<Element> entries(List<String> ids, int atATime) {
        return ids.stream()
                .gather(Gatherers.windowFixed(atATime))
                .flatMap(some ->
                        session
                                .peekAll(
                                        key,
                                        some.stream()
                                                .map(id -> CommandWords.of("XRANGE", key, id, id))
                                                .toList())
                                .stream())
                .flatMap(range -> range.items().stream())
                .map(Element::entry)
                .toList();
    }

    private void acknowledge() {
        List<List<Bytes>> questions = ids().stream()
                .map(id -> CommandWords.of("XPENDING", key, command.word(2), id, id, 1))
                .toList();
        for (Reply pending : KeyContent.askAll(session, key, questions)) {
            if (!pending.failedWith("NOGROUP")) {
                pending.items().forEach(message -> updatePending(key, message));
            }
        }
    }

    private void claim(long most) {
        if (most > 0) {
            findings.count(key, Change.UPDATE, Count.atMost(most), MESSAGE);
            findings.unknown("Which messages are claimed depends on how long they have been idle by then.");
        }
    }

    private void deliver(long each) {
        Bytes group = command.word(command.at("GROUP"));
        List<Bytes> streams = command.sources();
        for (int i = 0; i < streams.size(); i++) {
            Bytes stream = streams.get(i);
            Bytes id = command.word(command.at("STREAMS") + streams.size() + i);
            if (!id.text().equals(">")) {
                Bytes consumer = command.word(command.at("GROUP") + 1);
                session.ask(stream, "XPENDING", stream, group, "(" + whole(id), "+", each, consumer)
                        .items()
                        .forEach(message -> updatePending(stream, message));
                continue;
            }
            Reply last = group(stream, group).get("last-delivered-id");
            if (last == null) {
                throw Code.DATABASE_ERROR.refusal("The stream has no such consumer group. XINFO GROUPS lists them.");
            }
            StoredElements stored = new StoredElements(session, stream);
            String start = "(" + last.text();
            long count = stored.countEntries(start, "+", each);
            findings.touch(stream, Change.UPDATE, Count.exactly(count), first -> stored.entries(start, "+", first));
            findings.note("The entries stay in the stream, and the group's other consumers will not be given them.");
        }
    }

    private void updatePending(Bytes stream, Reply message) {
        findings.count(stream, Change.UPDATE, Count.exactly(1), MESSAGE);
        findings.bind(stream, Replies.plain(message.items().getFirst()));
    }

    private void createGroup() {
        if (findings.areShown()
                && KeyContent.of(session, key, "stream").exists()
                && !group(key, command.word(3)).isEmpty()) {
            findings.rejected("the stream has a consumer group of that name already.");
        }
        findings.count(key, Change.INSERT, Count.exactly(1), GROUP);
    }

    private void moveGroup() {
        if (findings.areShown() && group(key, command.word(3)).isEmpty()) {
            findings.rejected("the stream has no such consumer group.");
        }
        findings.count(key, Change.UPDATE, Count.exactly(1), GROUP);
        findings.irreversible("The group skips, or is given again, the entries between its old place and the new.");
    }

    /** What was delivered to it and not acknowledged is never delivered again. */
    private void drop(String unit, Map<String, Reply> facts) {
        Reply pending = facts.get("pending");
        if (pending != null) {
            findings.count(key, Change.DELETE, Count.exactly(1), unit);
            findings.count(key, Change.DELETE, Count.exactly(pending.number()), MESSAGE);
        }
    }

    private long pendingInGroup(Bytes group) {
        return session.ask(key, "XPENDING", key, group).items().getFirst().number();
    }

    private Map<String, Reply> group(Bytes stream, Bytes name) {
        return named(session.ask(stream, "XINFO", "GROUPS", stream), name);
    }

    /** The facts of one of the groups or consumers that XINFO lists; empty if it is not there. */
    private static Map<String, Reply> named(Reply listing, Bytes name) {
        for (Reply item : listing.items()) {
            Map<String, Reply> facts = new HashMap<>();
            Replies.inTurn(item.items(), Map::entry)
                    .forEach(fact -> facts.put(fact.getKey().text(), fact.getValue()));
            if (new Reply.Str(name).equals(facts.get("name"))) {
                return facts;
            }
        }
        return Map.of();
    }

    /** XCLAIM's options follow its IDs. */
    private List<String> ids() {
        return command.data().stream()
                .takeWhile(word -> !command.name().equals("XCLAIM")
                        || !word.keyword().matches("IDLE|TIME|RETRYCOUNT|FORCE|JUSTID|LASTID"))
                .map(StreamPreview::whole)
                .distinct()
                .toList();
    }

    /** To a write, 5 is the entry 5-0, whereas a range would take it for all of that millisecond. */
    private static String whole(Bytes id) {
        String text = id.text();
        if (!ENTRY_ID.matcher(text).matches()) {
            throw Code.BAD_ARGUMENT.refusal(
                    "A stream's entry ID is a number, or two with a dash, as in 1700000000000-0.");
        }
        return text.contains("-") ? text : text + "-0";
    }
}
