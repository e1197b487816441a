package dev.sluice.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.PseudonymNumbers;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs pseudonyms.txt on twin databases, and follows the key. SqlMaskingIT has the SQL cases. */
class PseudonymsIT {
    private static final String RULES = """
            pseudonymize = ["@personal", "*orders.buyer"]
            lookup = ["*users.phone"]
            """;

    /** Some carry the pseudonym along, some use it, and some put a guess in its place. */
    private static final List<String> STAGES = """
            {'$match':{'_id':{'$exists':true}}}
            {'$project':{'email':1,'x':1,'home':1}}
            {'$set':{'x':'$home'}}
            {'$set':{'x':'$$ROOT'}}
            {'$set':{'email':'ann@x'}}
            {'$set':{'x.email':'ann@x'}}
            {'$set':{'x':{'$mergeObjects':['$$ROOT',{'email':'ann@x'}]}}}
            {'$unwind':{'path':'$x','preserveNullAndEmptyArrays':true}}
            {'$unionWith':{'pipeline':[{'$documents':[{'_id':'ann@x','email':'ann@x'}]}]}}
            {'$group':{'_id':'$email','x':{'$push':'$$ROOT'}}}
            {'$group':{'_id':'$x.email','n':{'$sum':1}}}
            {'$group':{'_id':{'email':'$email','x':'ann@x'}}}
            {'$lookup':{'from':'users','localField':'email','foreignField':'email','as':'x'}}
            {'$lookup':{'from':'users','localField':'_id','foreignField':'email','as':'x'}}
            {'$lookup':{'from':'users','pipeline':[{'$limit':1},{'$set':{'email':'ann@x'}}],'as':'x'}}
            {'$match':{'_id':'ann@x'}}""".lines().toList();

    private final List<Database> twins = new ArrayList<>();
    private final SoftAssertions softly = new SoftAssertions();

    @ParameterizedTest
    @EnumSource(names = {"MONGODB", "ELASTICSEARCH", "OPENSEARCH", "REDIS"})
    void personalValuesNeitherShowNorSteer(Backend backend) throws IOException {
        StringBuilder config = new StringBuilder(RULES);
        for (String ending : List.of("", "-MARKER")) {
            Database db = backend.newDatabase();
            db.execute(setup(backend, db)
                    .replace("#", ending)
                    .replace('\'', '"')
                    .lines()
                    .toArray(String[]::new));
            String[] access =
                    backend == Backend.REDIS ? new String[] {"read", "insert", "update"} : new String[] {"read"};
            config.append(db.config("db" + twins.size(), "dev", access));
            twins.add(db);
        }
        try (Session session = Sluice.with(config.toString()).serve()) {
            for (String line : cases(backend)) {
                String[] parts = line.replace('\'', '"').split(" \\| ", 3);
                Answer answer = ask(session, backend, parts[1], parts[2]);
                softly.assertThat(parts[0].matches("[a-z_]+") ? answer.code() : answer.text())
                        .as("%s: %s", line, answer.text())
                        .contains(parts[0]);
            }
            if (backend == Backend.MONGODB) {
                composePipelines(session);
            }
            softly.assertThat(session.traces()).doesNotContain("MARKER");
        }
        softly.assertAll();
    }

    @Test
    void theKeyMakesItselfAndOutlastsARestart() throws IOException {
        Database db = Backend.SQLITE.newDatabase();
        db.execute("CREATE TABLE users (id int PRIMARY KEY, email text)", "INSERT INTO users VALUES (1, 'ann@x')");
        Sluice sluice =
                Sluice.with(RULES + db.config("one", "dev", "read", "update") + db.config("two", "dev", "read"));
        String first;
        try (Session session = sluice.serve()) {
            first = email(session, "one");
            assertThat(first).matches("\\[\\[\"~\\w{12}\"]]").isNotEqualTo(email(session, "two"));
            Answer sample = session.call(
                    "db_write", "connection", "one", "query", "UPDATE users SET email = 'guess'", "dry_run", true);
            assertThat(sample.text()).contains("\"email\":\"***\"").doesNotContain("~");
        }
        Path key = sluice.home().resolve(".local/state/sluice/store/pseudonym.key");
        assertThat(Files.getPosixFilePermissions(key)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        try (Session session = sluice.serve()) {
            assertThat(email(session, "one")).isEqualTo(first);
        }
    }

    private static String email(Session session, String connection) {
        return session.call("db_query", "connection", connection, "query", "SELECT email FROM users")
                .json("rows");
    }

    private void composePipelines(Session session) {
        Random random = new Random(9);
        int shown = 0;
        for (int i = 0; i < 150; i++) {
            String pipeline = Stream.generate(() -> STAGES.get(random.nextInt(STAGES.size())))
                    .limit(1 + random.nextInt(3))
                    .collect(Collectors.joining(",", "[", "]"));
            Answer answer = ask(session, Backend.MONGODB, "users", pipeline.replace('\'', '"'));
            shown += answer.text().contains("~1") ? 1 : 0;
        }
        softly.assertThat(shown).isGreaterThan(30);
    }

    private Answer ask(Session session, Backend backend, String target, String query) {
        List<Answer> answers = new ArrayList<>();
        boolean search = backend == Backend.ELASTICSEARCH || backend == Backend.OPENSEARCH;
        for (Database db : twins) {
            Map<String, Object> arguments = new HashMap<>(Map.of(
                    "connection", "db" + answers.size(),
                    "target", search ? db.name() + "-" + target : target,
                    "query", query.startsWith("[") ? "{\"op\":\"aggregate\",\"pipeline\":" + query + "}" : query));
            arguments.values().removeIf("-"::equals);
            Answer answer = session.call(query.matches("(SET|COPY) .*") ? "db_write" : "db_query", arguments);
            softly.assertThat(answer.text()).as(query).doesNotContain("MARKER");
            String text = PseudonymNumbers.in(answer.text());
            answers.add(new Answer(search ? text.replace(db.name(), "db") : text, answer.isError()));
        }
        softly.assertThat(answers.getLast()).as(query).isEqualTo(answers.getFirst());
        return answers.getFirst();
    }

    private static List<String> cases(Backend backend) throws IOException {
        List<String> cases = Files.readAllLines(Path.of("src/test/resources/pseudonyms.txt")).stream()
                .dropWhile(line -> !line.matches("\\[[A-Z ]*" + backend.name() + "[A-Z ]*]"))
                .skip(1)
                .takeWhile(line -> !line.isEmpty())
                .toList();
        assertThat(cases).hasSizeGreaterThan(10);
        return cases;
    }

    /** Each # stands for what tells the twins apart. */
    private static String setup(Backend backend, Database db) {
        return switch (backend) {
            case MONGODB -> """
                    {insert: 'users', documents: [\
                    {_id: 1, name: 'Ann#', email: 'ann@x#', password: 'a#', api_token: 'a#', phone: '1#', \
                    home: {street: 'High#', city: 'Oslo'}, emails: ['old@x#'], dob: {$date: '1990-01-01T00:00:00Z'}, address: {pin: 'a#'}},\
                    {_id: 2, name: 'Zoe#', email: 'zoe@x#', password: '', api_token: 'leaked-MARKER-0123456', phone: '555'},\
                    {_id: 3, name: 'Max#', email: 'ann@x#', password: 'b#', home: {city: 'Oslo'}}]}
                    {insert: 'orders', documents: [{_id: 1, buyer: 'zoe@x#', note: 'zoe@x'}]}""";
            case REDIS -> """
                    HSET user:1 name Ann# email ann@x# password '' plan pro
                    MSET user:1:email ann@x# user:2:email zoe@x# user:3:email ann@x# reset_token:1 a#
                    RPUSH queue:email job
                    SADD sessions leaked-MARKER-0123456 a#
                    SADD old_passwords leaked-MARKER-0123456""";
            default -> """
                    PUT /@-users {'mappings':{'properties':{'email':{'type':'keyword'},'password':{'type':'keyword'},\
                    'api_token':{'type':'keyword'},'phone':{'type':'keyword'}}}}
                    PUT /@-users/_doc/1 {'n':1,'name':'Ann#','email':'ann@x#','password':'a#','api_token':'a#'}
                    PUT /@-users/_doc/2 {'n':2,'name':'Zoe#','email':'zoe@x#','password':'','api_token':'leaked-MARKER-0123456','phone':'555'}
                    PUT /@-users/_doc/3?refresh=true {'n':3,'name':'Max#','email':'ann@x#','password':'b#'}""".replace("/@", "/" + db.name());
        };
    }
}
