package dev.sluice.it.redis;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One connection of a running Sluice, with the calls that these tests make again and again. */
record Client(Session session, String connection) {
    static final String[] EVERYTHING = {"read", "insert", "update", "delete"};

    Answer call(String tool, Object... namesAndValues) {
        return session.call(
                tool,
                Stream.concat(Stream.of("connection", connection), Stream.of(namesAndValues))
                        .toArray());
    }

    Answer query(String command) {
        return call("db_query", "query", command);
    }

    String reply(String command) {
        return query(command).json("reply");
    }

    Answer write(String command) {
        return call("db_write", "query", command);
    }

    /** Follows the cursors to the end, and gives all that the pages list under the key. */
    List<JsonNode> all(String key, Object... namesAndValues) {
        List<JsonNode> items = new ArrayList<>();
        Answer page = call("db_query", namesAndValues);
        while (true) {
            page.json().get(key).forEach(items::add);
            if (page.nextCursor() == null) {
                return items;
            }
            page = call(
                    "db_query",
                    Stream.concat(Stream.of(namesAndValues), Stream.of("cursor", page.nextCursor()))
                            .toArray());
        }
    }

    List<String> texts(String key, Object... namesAndValues) {
        return all(key, namesAndValues).stream().map(JsonNode::asString).toList();
    }

    /** A script that runs a command for each i from 1, such as {@code 'RPUSH','list','v'..i}. */
    static String repeat(int times, String command) {
        return "EVAL \"for i=1," + times + " do redis.call(" + command + ") end\" 0";
    }

    static List<String> numbered(String prefix, int count) {
        return IntStream.rangeClosed(1, count).mapToObj(i -> prefix + i).toList();
    }

    static String config(String name, String url) {
        return "[connections." + name + "]\nurl = \"" + url
                + "\"\nenv = \"dev\"\naccess = [\"read\", \"insert\", \"update\", \"delete\"]\n";
    }
}
