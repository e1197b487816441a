package dev.sluice.fuzz;

import dev.sluice.adapter.redis.ScanPositionProbe;
import dev.sluice.application.pipeline.CursorProbe;
import dev.sluice.application.spi.Engines;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.url.BadUrl;
import dev.sluice.bootstrap.config.url.ConnectionUrl;
import dev.sluice.domain.document.mongo.MongoGuard;
import dev.sluice.domain.document.search.SearchGuard;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.redis.RedisGuard;
import dev.sluice.domain.sql.SqlGuard;
import dev.sluice.domain.sql.dialect.db2.Db2Dialect;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import dev.sluice.domain.sql.dialect.sqlite.SqliteDialect;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is fuzzed, and the fixtures that its first inputs come from. */
enum Parser {
    POSTGRESQL,
    MYSQL,
    MARIADB,
    SQLITE,
    DB2,
    REDIS,
    MONGODB,
    MONGODB_SHELL,
    ELASTICSEARCH,
    URL,
    CURSOR;

    private static final Engines ENGINES = ConfigLoader.builtInEngines();

    /** Reads any text. Whatever it throws is a finding. */
    Consumer<String> reader() {
        return switch (this) {
            case POSTGRESQL -> judging(new SqlGuard(PostgresDialect.POSTGRESQL));
            case MYSQL -> judging(new SqlGuard(MySqlDialect.MYSQL));
            case MARIADB -> judging(new SqlGuard(MySqlDialect.MARIADB));
            case SQLITE -> judging(new SqlGuard(SqliteDialect.SQLITE));
            case DB2 -> judging(new SqlGuard(Db2Dialect.DB2));
            case REDIS -> judging(new RedisGuard());
            case MONGODB, MONGODB_SHELL -> judging(new MongoGuard(Judging.JSON));
            case ELASTICSEARCH -> judging(new SearchGuard(Judging.JSON));
            case URL -> Parser::readUrl;
            case CURSOR -> Parser::readCursor;
        };
    }

    List<String> seeds() throws IOException {
        return switch (this) {
            case POSTGRESQL, MYSQL, MARIADB, SQLITE, DB2 ->
                cases("../domain/src/test/resources/sql", "[*pmasd]+ (.*)", UnaryOperator.identity());
            case REDIS ->
                cases("../domain/src/test/resources/dev/sluice/domain/redis", "(.*) => .*", UnaryOperator.identity());
            case MONGODB ->
                cases(
                        "../domain/src/test/resources/mongo",
                        ".* \\| ([\\[{].*)",
                        query ->
                                onPeople((query.startsWith("[") ? "{'op':'aggregate','pipeline':" + query + "}" : query)
                                        .replace('\'', '"')));
            case MONGODB_SHELL ->
                cases("../domain/src/test/resources/mongo", "(db.*?) (?:=>|!!) .*", UnaryOperator.identity());
            case ELASTICSEARCH -> cases("../domain/src/test/resources/search", "(\\{.*?)(?: => .*)?", Parser::onPeople);
            case URL -> cases("../bootstrap/src/test/resources/config", "(.*) ==> .*", UnaryOperator.identity());
            case CURSOR -> List.of("100", "AAAAADEwMA", "0:18446744073709551615:100:3:1z141z3:0");
        };
    }

    private static Consumer<String> judging(Guard guard) {
        return input -> Judging.run(guard, input);
    }

    private static void readUrl(String text) {
        try {
            ConnectionUrl url = ConnectionUrl.parse(text, ENGINES, UnaryOperator.identity());
            var _ = url.withoutPassword();
            var _ = url.hasPasswordFrom(text);
        } catch (BadUrl _) {
            // It says what is wrong.
        }
    }

    private static void readCursor(String text) {
        CursorProbe.readings(text).forEach(Judging::unlessRefused);
        Judging.unlessRefused(() -> ScanPositionProbe.read(text));
    }

    private static String onPeople(String query) {
        return query + Judging.SEPARATOR + "people";
    }

    private static List<String> cases(String folder, String form, UnaryOperator<String> toInput) throws IOException {
        Pattern pattern = Pattern.compile(form);
        List<String> inputs = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of(folder), "*.txt")) {
            for (Path file : files) {
                Files.readAllLines(file).stream()
                        .map(pattern::matcher)
                        .filter(Matcher::matches)
                        .forEach(line -> inputs.add(toInput.apply(line.group(1))));
            }
        }
        if (inputs.isEmpty()) {
            throw new IOException("No case in " + folder + " has the form " + form);
        }
        return inputs;
    }
}
