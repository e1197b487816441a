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

    private final Random random;
    private final List<String> sources;
    private final List<String> carriers;
    private final List<String> uses;

    MaskedQueries(String engine, Random random) {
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
