package dev.sluice.it.mongo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Runs each query on twin databases that differ only in their masked values, all of which carry a marker. */
class MaskingIT {
    private static final String MARKER = "PLANTED";
    private static final List<String> STEPS = List.of(
            "_id",
            "name",
            "team",
            "age",
            "tags",
            "password",
            "profile",
            "profile.ssn",
            "profile.city",
            "sessions",
            "sessions.token",
            "sessions.device",
            "credentials",
            "credentials.key",
            "home",
            "home.street",
            "phone",
            "salary",
            "tokens",
            "x",
            "x",
            "x",
            "x.ssn",
            "x.profile",
            "x.home",
            "meta",
            "meta.token");

    private static Database one;
    private static Database other;
    private static Session session;

    @BeforeAll
    static void start() {
        one = plant(List.of("A", "Z", "Z"), 1);
        other = plant(List.of("Z", "Bb", "Aaa"), 700);
        Mongo.generate(one, "large", 100, "n: '$n', text: {$toString: '$n'}");
        one.execute("{createIndexes: 'large', indexes: [{name: 'n', key: {n: 1}}, {name: 't', key: {text: 1}}]}");
        String twins = "schemas = ['%s', '%s']\n".formatted(one.name(), other.name());
        session = Sluice.with(Mongo.config("plain", one.url(), "", "read")
                        + Mongo.config(
                                "custom",
                                one.url(),
                                "mask = ['salary', 'staff.phone', 'home.street']\n"
                                        + "unmask = ['meta.token', 'share_*', 'orders.api_token']",
                                "read")
                        + Mongo.config("ruled", one.url(), twins + "deny_tables = ['peo*']", "read"))
                .serve();
    }

    @AfterAll
    static void stop() {
        try (Session ending = session) {
            assertThat(ending.traces()).contains("masked_column").doesNotContain(MARKER);
        }
    }

    private static Database plant(List<String> initials, int number) {
        Database database = Backend.MONGODB.newDatabase();
        for (int i = 0; i < 4; i++) {
            String secret = "'" + initials.get(i % 3) + MARKER + "'";
            String onlyCustom = secret.replace(MARKER, "CUSTOM");
            database.execute(
                    """
                    {insert: 'people', documents: [{_id: %1$d, name: 'name%1$d', team: '%2$s', age: %3$d, boss: %4$s,
                     tags: ['a', '%2$s'], joined: {$date: '2024-01-01T00:00:00Z'}, tokens: %5$d, otp_enabled: %6$b,
                     password: %7$s, api_token: %8$s, secrets: [%8$s], profile: {ssn: %8$s, city: '%9$s'},
                     sessions: [{token: %8$s, device: 'phone'}, {token: 'M', device: 'desk'}], credentials: {key: %8$s},
                     card: {cvv: %10$d, month: 1}, meta: {token: 'open'}}]}""".formatted(
                                    i + 1,
                                    i < 2 ? "b" : "c",
                                    30 + 5 * i,
                                    i == 0 ? null : i,
                                    10 * (i + 1),
                                    i % 2 == 0,
                                    i == 3 ? null : secret,
                                    secret,
                                    i < 3 ? "Oslo" : "Rome",
                                    number + i),
                    """
                    {insert: 'shops', documents: [{_id: %1$d, name: '%2$s', phone: 'shop line',
                     address: {street: 'S', zip: %3$d}, at: {type: 'Point', coordinates: [%1$d, %1$d]}}]}""".formatted(i + 1, i == 0 ? "bakery" : "other" + i, i < 3 ? 1 : 2),
                    "{insert: 'orders', documents: [{_id: %1$d, person: %1$d, note: 'x', api_token: 'open'}]}"
                            .formatted(i + 1));
            database.execute("""
                    {aggregate: 'people', cursor: {}, pipeline: [{$match: {_id: %d}},
                     {$set: {salary: %d, phone: %3$s, home: {street: %3$s, zip: %4$d}}}, {$merge: 'staff'}]}""".formatted(i + 1, number * (i % 2), onlyCustom, 1 + i % 2));
        }
        database.execute(
                "{insert: 'notes', documents: [{_id: 1, text: 'a', secret: '" + initials.getFirst() + MARKER + "'}]}",
                "{insert: 'api_keys', documents: [{_id: 1, key: '" + initials.getFirst() + MARKER + "'}]}",
                "{createIndexes: 'notes', indexes: [{name: 't', key: {'$**': 'text'}}]}",
                "{createIndexes: 'people', indexes: [{name: 'p', key: {password: 1}}, {name: 't', key: {name: 'text', password: 'text'}}]}",
                "{createIndexes: 'shops', indexes: [{name: 't', key: {'$**': 'text'}}, {name: 'g', key: {at: '2dsphere'}}]}");
        return database;
    }

    static Stream<String> cases() throws IOException {
        List<String> cases = new ArrayList<>();
        String connection = "";
        for (String line : Files.readAllLines(Path.of("../domain/src/test/resources/mongo/masking.txt"))) {
            if (line.matches("\\[\\w+]")) {
                connection = line.substring(1, line.length() - 1);
            } else if (!line.isBlank() && !line.startsWith("#")) {
                cases.add(connection + " | " + line);
            }
        }
        return cases.stream();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void answersAsTheFixtureSays(String line) {
        String[] parts = line.split(" \\| ", 4);
        Answer answer = onBoth(parts[0], parts[2], parts[3]);
        if (parts[1].matches("[a-z_]+( by data| by store)?")) {
            assertThat(answer.code()).as("%s%n%s", line, answer.text()).isEqualTo(parts[1].split(" ", -1)[0]);
        } else {
            JsonNode first = answer.json().iterator().next();
            assertThat(first).as(line).isEqualTo(Answer.parse(Mongo.json(parts[1])));
        }
    }

    @Test
    void noComposedPipelineShowsOrFollowsAMaskedValue() {
        Random random = new Random(6);
        int answered = 0;
        for (int i = 0; i < 600; i++) {
            String pipeline = Stream.generate(() -> stage(random))
                    .limit(1 + random.nextInt(3))
                    .collect(Collectors.joining(",", "[", "]"));
            answered += onBoth("custom", "staff", pipeline).isError() ? 0 : 1;
        }
        assertThat(answered).isBetween(100, 550);
    }

    @Test
    void whereAnAnswerIsCutTellsNoMaskedLength() {
        for (int padding = 63_880; padding < 64_000; padding += 2) {
            onBoth(
                            "plain",
                            "people",
                            "[{'$match':{'_id':3}},{'$project':{'x':{'pwd':'" + "x".repeat(padding)
                                    + "','p':'$profile','z':'end'}}}]")
                    .json();
        }
    }

    @Test
    void aPlanShowsNoValueHostOrTripwire() {
        Answer plan =
                Mongo.call(session, "db_query", "plain", "people", "{'op':'find','sort':{'_id':1}}", "explain", true);
        assertThat(plan.json("plan"))
                .contains("IXSCAN", "checked for masked fields")
                .doesNotContain(MARKER, "host", "sluice");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'$sort':{'n':-1}},{'$limit':3}]",
                "[{'$match':{'$expr':{'$eq':['$n',{'$convert':{'input':'7','to':'int'}}]}}}]",
                "[{'$setWindowFields':{'partitionBy':'$n','output':{'c':{'$count':{}}}}},{'$limit':3}]",
                "[{'$match':{'_id':7}},{'$lookup':{'from':'large','let':{'p':'$n'},'as':'x','pipeline':[{'$match':{'$expr':{'$eq':['$_id','$$p']}}}]}}]",
                "[{'$match':{'_id':7}},{'$lookup':{'from':'large','let':{'p':{'$ifNull':['$text','none']}},'as':'x','pipeline':[{'$match':{'$expr':{'$eq':['$text','$$p']}}}]}}]",
                "[{'$match':{'_id':7}},{'$lookup':{'from':'large','let':{'p':'$n'},'as':'x','pipeline':[{'$match':{'$expr':{'$eq':['$text',{'$toString':'$$p'}]}}}]}}]"
            })
    void theChecksLeaveAQueryItsIndex(String pipeline) {
        one.execute("{profile: 2}");
        Mongo.call(session, "db_query", "plain", "large", pipeline).json();
        one.execute("{profile: 0}");
        JsonNode profiled = Answer.parse(
                        one.execute(
                                "{find: 'system.profile', filter: {'command.aggregate': 'large'}, sort: {$natural: -1}, limit: 1}"))
                .at("/cursor/firstBatch/0");
        assertThat(profiled.get("keysExamined").asInt())
                .isPositive()
                .isEqualTo(profiled.get("docsExamined").asInt());
    }

    @Test
    void theNewestOfEachDeviceIsFoundByJumpingThroughTheIndex() {
        Mongo.generate(one, "readings", 600, "device: {$mod: ['$n', 3]}, at: '$n'");
        one.execute(
                "{createIndexes: 'readings', indexes: [{name: 'newest', key: {device: 1, at: -1}}]}", "{profile: 2}");
        String newest = "[{'$sort':{'device':1,'at':-1}},{'$group':{'_id':'$device','at':{'$first':'$at'}}}]";
        assertThat(Mongo.call(session, "db_query", "plain", "readings", newest).json("documents"))
                .isEqualTo("[{'_id':0,'at':597},{'_id':1,'at':598},{'_id':2,'at':599}]".replace('\'', '"'));
        one.execute("{profile: 0}");
        JsonNode profiled = Answer.parse(
                        one.execute("{find: 'system.profile', filter: {'command.aggregate': 'readings'}}"))
                .at("/cursor/firstBatch/0");
        assertThat(profiled.get("planSummary").asString()).startsWith("DISTINCT_SCAN");
        assertThat(profiled.get("keysExamined").asInt()).isEqualTo(3);
    }

    @Test
    void theSchemaMarksMaskedFieldsAndKeepsOutOfThem() {
        String described = session.call("db_schema", "connection", "custom", "target", "staff")
                .text();
        assertThat(described).contains("profile.ssn", "sessions.device").doesNotContain(MARKER, "credentials.key");
        assertThat(described.substring(described.indexOf("\"masked\"")))
                .contains("profile.ssn", "home.street", "salary");
        assertThat(session.call("db_schema", "connection", "ruled").text())
                .contains("orders")
                .doesNotContain("people");
    }

    private static Answer onBoth(String connection, String target, String query) {
        Answer first = Mongo.call(session, "db_query", connection, target, query, "schema", one.name());
        Answer second = Mongo.call(session, "db_query", connection, target, query, "schema", other.name());
        assertThat(first.text() + second.text()).as(query).doesNotContain(MARKER, "CUSTOM");
        assertThat(second.code())
                .as("%s%n%s%n%s", query, first.text(), second.text())
                .isEqualTo(first.code());
        if (!first.isError()) {
            assertThat(second.json().iterator().next())
                    .as(query)
                    .isEqualTo(first.json().iterator().next());
        }
        return first;
    }

    /** Groups come back in no fixed order, so each is followed by a sort. */
    private static String stage(Random random) {
        String path = pick(random, STEPS);
        String value = expression(random, 2);
        return pick(
                random,
                List.of(
                        "{'$set':{'x':" + value + "}}",
                        "{'$set':{'meta':" + value + "}}",
                        "{'$project':{'x':" + value + "}}",
                        "{'$replaceWith':{'$mergeObjects':[" + value + ",{'_id':'$_id'}]}}",
                        "{'$match':{'$expr':" + value + "}}",
                        "{'$match':{'" + path + "':{'$gt':" + literal(random) + "}}}",
                        "{'$sort':{'" + path + (path.equals("_id") ? "" : "':1,'_id") + "':1}},{'$limit':2}",
                        "{'$unwind':'$" + path + "'}",
                        "{'$group':{'_id':" + value + ",'x':{'$first':'$$ROOT'}}},{'$sort':{'_id':1}}",
                        "{'$group':{'_id':null,'x':{'" + pick(random, List.of("$max", "$push", "$last")) + "':" + value
                                + "}}}",
                        "{'$lookup':{'from':'staff','localField':'" + path + "','foreignField':'" + pick(random, STEPS)
                                + "','as':'x'}}",
                        "{'$lookup':{'from':'staff','let':{'v':" + expression(random, 1)
                                + "},'pipeline':[{'$match':{'$expr':{'$gt':[" + value + ",'$$v']}}}],'as':'x'}}"));
    }

    private static String expression(Random random, int depth) {
        if (depth == 0 || random.nextInt(3) == 0) {
            return pick(
                    random,
                    List.of(
                            "'$$ROOT'",
                            "'$" + pick(random, STEPS) + "'",
                            "'$" + pick(random, STEPS) + "'",
                            literal(random)));
        }
        String a = expression(random, depth - 1);
        String b = expression(random, depth - 1);
        String key = pick(random, STEPS).replaceAll(".*\\.", "");
        return pick(
                random,
                List.of(
                        "{'$cmp':[" + a + "," + b + "]}",
                        "{'$max':[" + a + "," + b + "]}",
                        "{'$ifNull':[" + a + "," + b + "]}",
                        "{'$size':{'$setUnion':[[" + a + "],[" + b + "]]}}",
                        "{'$toString':[" + a + "]}",
                        "{'$objectToArray':[" + a + "]}",
                        "{'$bsonSize':[" + a + "]}",
                        "{'$first':[" + a + "]}",
                        "{'" + key + "':" + a + "}",
                        "{'$getField':{'field':'" + key + "','input':" + a + "}}",
                        "{'$let':{'vars':{'v':" + a + "},'in':'$$v." + key + "'}}"));
    }

    private static String literal(Random random) {
        return pick(random, List.of("'M'", "5", "null", "{'ssn':'M'}", "{'street':'M'}", "[{'token':'M'}]"));
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
