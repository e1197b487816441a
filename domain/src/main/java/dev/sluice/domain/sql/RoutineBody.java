package dev.sluice.domain.sql;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Batch;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * What the body of a trigger or stored routine may do, whichever of its branches run.
 *
 * @param writes what its INSERTs, UPDATEs and the like would need, were they sent by themselves
 * @param calls every name that may be a routine which it calls
 * @param names every name that may be a view which it reads
 * @param schemas every name that may be a schema: those that only ever qualify another
 * @param assigned the columns of a trigger's new row that it may set
 */
public record RoutineBody(
        List<Access> writes, Set<String> calls, Set<String> names, Set<String> schemas, Set<String> assigned) {
    private static final Set<String> ROWS = Words.of("NEW OLD");
    private static final Set<String> ASSIGNS = Set.of("=", ":=");
    private static final Set<String> CHANGES = Words.of("INSERT UPDATE DELETE REPLACE");

    /** Empty if the guard cannot read one of its changes. */
    public static Optional<RoutineBody> read(String body, Dialect dialect) {
        List<Access> writes = new ArrayList<>();
        Set<String> calls = new HashSet<>();
        Set<String> names = new HashSet<>();
        Set<String> schemas = new HashSet<>();
        Set<String> assigned = new HashSet<>();
        try {
            for (Tokens piece : Batch.split(body, dialect)) {
                changeIn(piece).ifPresent(change -> writes.addAll(writesOf(change, dialect)));
                calls.addAll(callsIn(piece));
                assigned.addAll(assignedIn(piece));
                for (int i = 0; i < piece.size(); i++) {
                    if (piece.get(i).isName()
                            && !ROWS.contains(piece.get(i).text().toUpperCase(Locale.ROOT))) {
                        (piece.get(i + 1).is(".") ? schemas : names)
                                .add(piece.get(i).text());
                    }
                }
            }
        } catch (Refusal _) {
            return Optional.empty();
        }
        schemas.removeAll(names);
        return Optional.of(new RoutineBody(writes, calls, names, schemas, assigned));
    }

    /** A change ends its piece: {@code BEGIN IF NEW.done THEN DELETE FROM jobs WHERE id = NEW.id}. */
    private static Optional<String> changeIn(Tokens piece) {
        for (int i = 0; i < piece.size(); i++) {
            boolean locksOrNames =
                    i > 0 && (piece.get(i - 1).is("FOR") || piece.get(i - 1).is("."));
            boolean isFunction = piece.get(i + 1).is("(") && !piece.get(i).is("UPDATE");
            if (piece.get(i).in(CHANGES) && !locksOrNames && !isFunction) {
                return Optional.of(piece.source(i, piece.size()));
            }
        }
        return Optional.empty();
    }

    private static List<Access> writesOf(String change, Dialect dialect) {
        Tokens tokens = Batch.split(change, dialect).getFirst();
        SqlOperation.Part part = new SqlOperation.Part(Parsed.read(tokens), new Placeholders(tokens, List.of()));
        return SqlAccess.of(List.of(part), CatalogFacts.NONE).accesses().stream()
                .filter(access -> access.permission().writes())
                .toList();
    }

    private static Set<String> assignedIn(Tokens piece) {
        Set<String> columns = new HashSet<>();
        for (int i = 0; i < piece.size(); i++) {
            boolean leads = piece.get(i).is("SET") || piece.get(i).is(",");
            boolean isOfNewRow = piece.get(i + 1).text().equalsIgnoreCase("NEW")
                    && piece.get(i + 2).is(".");
            if (leads && isOfNewRow && piece.get(i + 4).in(ASSIGNS)) {
                columns.add(piece.get(i + 3).text());
            }
        }
        return columns;
    }

    private static Set<String> callsIn(Tokens piece) {
        Set<String> calls = new HashSet<>();
        for (int i = 0; i < piece.size(); i++) {
            Token next = piece.get(i + 1);
            // CALL needs no parentheses.
            if (piece.get(i).isName() && (next.is("(") || next.is(Token.Kind.END))) {
                calls.add(piece.get(i).text());
            }
        }
        return calls;
    }
}
