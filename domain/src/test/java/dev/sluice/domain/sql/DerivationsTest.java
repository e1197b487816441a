package dev.sluice.domain.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.connection.TableAccess;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.derived.Definition;
import dev.sluice.domain.sql.derived.Derivations;
import dev.sluice.domain.sql.lineage.MaskAnalysis;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The views v, w and x have the columns a, b and email. Of the tables, only c (id, name, email) and o (id, total) are listed. */
class DerivationsTest {
    private static final TableName V = TableName.of("v");
    private static final List<String> OF_A_VIEW = List.of("a", "b", "email");
    private static final Map<String, List<String>> COLUMNS = Map.of(
            "c",
            List.of("id", "name", "email"),
            "o",
            List.of("id", "total"),
            "v",
            OF_A_VIEW,
            "w",
            OF_A_VIEW,
            "x",
            OF_A_VIEW);

    private final List<Set<TableName>> questions = new ArrayList<>();

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            POSTGRESQL | SELECT * FROM c                                                             | email
            POSTGRESQL | SELECT email, name, name FROM c WHERE email LIKE 'a%' ORDER BY email        | a
            POSTGRESQL | SELECT email IS NULL, count(email), count(DISTINCT email) FROM c GROUP BY 1 | email
            POSTGRESQL | SELECT (SELECT total FROM o WHERE email > ''), (SELECT email), 1 FROM c     | b
            POSTGRESQL | SELECT to_jsonb(c), to_jsonb(o.*), 1 FROM c, o                              | a
            POSTGRESQL | SELECT z, y, x FROM c AS r(x, y, z)                                         | a
            POSTGRESQL | SELECT p, n, 1 FROM c, unnest(string_to_array(email, '@')) p, abs(id) n(n)  | a
            POSTGRESQL | SELECT l.e, id, 1 FROM c, LATERAL (VALUES (email)) l(e)                     | a
            POSTGRESQL | SELECT name::json ->> 'token', name::json #>> '{a,secret}', (f()).id FROM c | a b
            POSTGRESQL | SELECT (f()).password, password, id FROM f()                                | a b
            POSTGRESQL | SELECT 1, 2, 3 UNION SELECT 1, email, id FROM c                             | b
            SQLITE     | CREATE VIEW v AS SELECT * FROM (SELECT email, id FROM c) NATURAL JOIN o     | a
            SQLITE     | WITH p AS (SELECT * FROM q), q AS (SELECT email, 1, 2 FROM c) SELECT * FROM p | a
            MYSQL      | SELECT email AS e, (SELECT e), id FROM c                                    | a b
            MYSQL      | SELECT unseen.email, unseen.id, other.email FROM unseen, other              | a
            DB2        | CREATE VIEW v AS SELECT c.*, o.* FROM c, o                                  | a b email
            MYSQL      | ""                                                                          | email
            """)
    void aColumnMadeFromAMaskedOneIsMasked(Server server, String definition, String masked) {
        assertThat(masked(server, facts(server, Map.of("v", definition)))).containsExactlyInAnyOrder(masked.split(" "));
    }

    @Test
    void anEntryOpensAColumnAndAllThatIsMadeFromIt() {
        CatalogFacts facts =
                facts(Server.POSTGRESQL, Map.of("v", "SELECT * FROM w", "w", "SELECT email, email, 1 FROM c"));

        assertThat(masked(Server.POSTGRESQL, facts, "v.a")).containsExactly("b");
        assertThat(masked(Server.POSTGRESQL, facts, "w.b")).containsExactly("a");
        assertThat(masked(Server.POSTGRESQL, facts, "c.email")).isEmpty();
    }

    @Test
    void eachLevelOfViewsCostsOneQuestionAndACycleEnds() {
        CatalogFacts facts =
                facts(Server.SQLITE, Map.of("v", "SELECT w.a, c.email, 1 FROM w, c, o", "w", "SELECT b, 1, 1 FROM v"));

        assertThat(questions).hasSize(2);
        assertThat(masked(Server.SQLITE, facts)).containsExactlyInAnyOrder("a", "b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT 1, 2, 3 FROM o WHERE id IN (SELECT id FROM c) | none | false
            SELECT * FROM w                                      | none | false
            SELECT * FROM w                                      | v    | true
            SELECT * FROM w                                      | w    | true
            SELECT w.* FROM w, c                                 | w    | false
            SELECT 1, 2, 3 FROM o                                | none | true
            SELECT 1, 2, 3 FROM o JOIN c SOME NEW CLAUSE         | none | false
            """)
    void aViewOverADeniedTableIsDeniedUnlessTrusted(String definition, String trusted, boolean open) {
        TableRules rules = new TableRules(
                List.of(),
                List.of(new Glob("v")),
                List.of(new Glob("c")),
                List.of(new Glob(trusted)),
                true,
                TableAccess.NONE);

        assertThat(facts(Server.POSTGRESQL, Map.of("v", definition, "w", "SELECT * FROM c"))
                        .isOpen(V, rules, null))
                .isEqualTo(open);
    }

    private static Set<String> masked(Server server, CatalogFacts facts, String... unmask) {
        Masking masking = new Masking(Glob.all(List.of("c.email", "unseen.email")), Glob.all(List.of(unmask)));
        return new MaskAnalysis(server.dialect, masking, facts).maskedColumns(V);
    }

    private CatalogFacts facts(Server server, Map<String, String> views) {
        return Derivations.follow(Set.of(V), server.dialect, names -> {
            questions.add(names);
            Map<TableName, List<CatalogFacts.Table>> tables = new HashMap<>();
            Map<TableName, Definition> definitions = new HashMap<>();
            for (TableName name : names) {
                String lower = name.name().toLowerCase(Locale.ROOT);
                tables.put(
                        name,
                        Stream.ofNullable(COLUMNS.get(lower))
                                .map(columns -> table(name, columns))
                                .toList());
                if (views.containsKey(lower)) {
                    definitions.put(name, new Definition.View(views.get(lower), null));
                }
            }
            return new Derivations.Resolved(new CatalogFacts("public", tables), definitions);
        });
    }

    private static CatalogFacts.Table table(TableName name, List<String> columns) {
        return new CatalogFacts.Table(
                name,
                false,
                columns.stream()
                        .map(column -> new Column(column, Column.Kind.TEXT))
                        .toList(),
                List.of());
    }
}
