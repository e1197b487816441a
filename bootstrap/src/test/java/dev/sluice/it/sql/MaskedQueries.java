package dev.sluice.it.sql;

import java.util.List;
import java.util.Random;

/**
 * Composes queries over the tables of masking.txt. Each has the columns id, a and b, where a masked value may be in
 * either of the last two. In a template, @ is the query inside, # its depth, and $ and ~ are a and b in either order.
 */
final class MaskedQueries {
    private static final String SOURCES = """
            * SELECT id, name AS $, password AS ~ FROM c
            * SELECT id, phone $, name ~ FROM c
            * SELECT c.id, c.name AS $, (SELECT password FROM v WHERE v.id = c.id) AS ~ FROM c
            * SELECT id, a AS $, b AS ~ FROM stacked
            * SELECT id, loud AS $, title AS ~ FROM made
            * SELECT id, loud AS $, dial AS ~ FROM g
            * SELECT id, option_name AS $, option_value AS ~ FROM options
            * SELECT id, k AS $, v AS ~ FROM renamed_options
            * SELECT 1 AS id, option_name AS $, option_value AS ~ FROM sides
            * SELECT id, city AS $, tail AS ~ FROM pieces
            * SELECT id, column_name AS $, new_value AS ~ FROM changes
            p SELECT length(key) AS id, key AS $, value AS ~ FROM j, jsonb_each_text(doc)
            s SELECT length(key) AS id, key AS $, atom AS ~ FROM j, json_each(doc)
            p SELECT id, $, ~ FROM c AS r(id, $, ~)
            p SELECT id, 'x'::text AS $, password AS ~ FROM logins()""";

    /** These pass both columns on. */
    private static final String CARRIERS = """
            * SELECT * FROM (@) t
            * SELECT t.id, t.b AS $, t.a AS ~ FROM (@) t
            * SELECT t.* FROM (@) t JOIN o USING (id)
            * SELECT * FROM (SELECT id FROM o) n NATURAL JOIN (@) t
            * SELECT * FROM (@) t RIGHT JOIN (SELECT id FROM c) n USING (id)
            * WITH w# AS (@) SELECT w#.* FROM w#
            * WITH w#(id, $, ~) AS (@) SELECT * FROM w#
            pm SELECT * FROM (@) t(id, $, ~)
            * SELECT * FROM (@) t UNION ALL SELECT id + #0, name, name FROM c
            * SELECT id + #0 AS id, name AS $, name AS ~ FROM c UNION ALL SELECT * FROM (@) t
            pm SELECT l.* FROM (@) t, LATERAL (SELECT t.id, t.a AS $, t.b AS ~) l
            * SELECT id, (SELECT t.$) AS a, ~ AS b FROM (@) t
            * SELECT * FROM (@) t WHERE $ IS NOT NULL AND EXISTS (SELECT * FROM c WHERE c.id = t.id)""";

    /** These look at a value, so they must be refused exactly where it is masked. */
    private static final String USES = """
            * SELECT * FROM (@) t WHERE $ > 'm'
            * SELECT id, upper($) AS $, ~ FROM (@) t
            * SELECT t.* FROM (@) t JOIN c ON t.$ < c.name
            * SELECT t.* FROM (@) t JOIN (SELECT 'a-MARKER' AS $) g USING ($)
            * SELECT t.* FROM (@) t NATURAL JOIN (SELECT 'a-MARKER' AS $) g
            * SELECT * FROM (@) t WHERE EXISTS (SELECT 1 FROM o WHERE $ > 'm')
            * SELECT min(id) AS id, $, 'x' AS ~ FROM (@) t GROUP BY $
            * SELECT min(id) AS id, $, 'x' AS ~ FROM (@) t GROUP BY 2
            * SELECT * FROM (@) t ORDER BY $, id LIMIT 2
            * SELECT * FROM (@) t ORDER BY 2, 1 LIMIT 2
            * SELECT * FROM (@) t ORDER BY 3 DESC, 1 LIMIT 2
            * SELECT rank() OVER (ORDER BY $, t.id) AS id, a, b FROM (@) t
            * SELECT DISTINCT * FROM (@) t
            * SELECT * FROM (@) t UNION SELECT id + #0, name, name FROM c
            * SELECT id, $, 'x' AS ~ FROM (@) t EXCEPT SELECT 1, 'a-MARKER', 'x'
            * SELECT id, $, 'x' AS ~ FROM (@) t INTERSECT SELECT 9, 'x', 'x'
            p SELECT id, t::text AS a, t.to_json::text AS b FROM (@) t
            p SELECT id, r::text AS a, 'x' AS b FROM (SELECT id, $ FROM (@) t) r""";

    private static final String PSEUDONYM_SOURCES = """
            * SELECT id, nick AS $, email AS ~ FROM folk
            * SELECT f.id, p.sender AS $, f.email AS ~ FROM folk f JOIN post p ON p.id = f.id""";

    /** These put a guess beside a pseudonym, or under its name. */
    private static final String GUESSES = """
            * SELECT id, a, b FROM (@) t UNION ALL SELECT #00, 'ann.x', 'zoe.x'
            * SELECT id, (SELECT $ FROM (SELECT 'ann.x' AS $) g) AS $, ~ FROM (@) t
            * SELECT t.* FROM (@) t JOIN (SELECT 'ann.x' AS $) g ON g.$ = t.$
            * SELECT t.* FROM (@) t WHERE t.$ IN (SELECT sender FROM post)
            * SELECT t.* FROM (@) t WHERE EXISTS (SELECT 1 FROM folk f WHERE f.email = t.$)
            * SELECT count(DISTINCT $) AS id, 'x' AS a, 'x' AS b FROM (@) t""";

    private final String engine;
    private final Random random;
    private final List<String> sources;
    private final List<String> carriers;
    private final List<String> uses;

    MaskedQueries(String engine, Random random) {
        this.engine = engine;
        this.random = random;
        this.sources = templates(SOURCES, engine);
        this.carriers = templates(CARRIERS, engine);
        this.uses = templates(USES, engine);
    }

    String next() {
        String sql = wrap(sources, "", 0);
        for (int depth = 1 + random.nextInt(4); depth > 0; depth--) {
            sql = wrap(random.nextInt(3) == 0 ? uses : carriers, sql, depth);
        }
        return sql;
    }

    /** The engine's order of groups is no secret, so the rows are sorted.  */
    String nextWithPseudonyms() {
        String sql = wrap(templates(PSEUDONYM_SOURCES, engine), "", 0);
        for (int depth = 1 + random.nextInt(3); depth > 0; depth--) {
            sql = wrap(
                    List.of(uses, carriers, carriers, templates(GUESSES, engine))
                            .get(random.nextInt(4)),
                    sql,
                    depth);
        }
        return "SELECT * FROM (" + sql + ") t ORDER BY id";
    }

    private String wrap(List<String> templates, String inner, int depth) {
        boolean swapped = random.nextBoolean();
        return templates
                .get(random.nextInt(templates.size()))
                .replace('$', swapped ? 'b' : 'a')
                .replace('~', swapped ? 'a' : 'b')
                .replace("#", Integer.toString(depth))
                .replace("@", inner);
    }

    private static List<String> templates(String lines, String engine) {
        return lines.lines()
                .map(line -> line.split(" ", 2))
                .filter(parts -> parts[0].equals("*") || parts[0].contains(engine))
                .map(parts -> parts[1])
                .toList();
    }
}
