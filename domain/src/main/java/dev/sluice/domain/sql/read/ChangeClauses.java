package dev.sluice.domain.sql.read;

import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Reach;
import dev.sluice.domain.sql.tree.Reach.Span;
import java.util.ArrayList;
import java.util.List;

/** Reads the clauses that the kinds of change share, and keeps every expression in them. */
final class ChangeClauses {
    final List<Expr> expressions = new ArrayList<>();

    private final StatementReading reading;
    private final Tokens in;

    ChangeClauses(StatementReading reading) {
        this.reading = reading;
        this.in = reading.in;
    }

    List<Reach.Assignment> assignments() {
        List<Reach.Assignment> assignments = new ArrayList<>();
        do {
            int equals = in.position();
            while (in.isName(equals)
                    || in.get(equals).is(".")
                    || in.get(equals).is("(")
                    || in.get(equals).is("[")) {
                equals = in.after(equals);
            }
            Span target = new Span(in.position(), equals);
            targets(equals);
            if (!in.accept(":=")) {
                in.expect("=");
            }
            assignments.add(new Reach.Assignment(target, expression()));
        } while (in.accept(","));
        return assignments;
    }

    // Columns that are written are not read, but a subscript is.
    void targets(int end) {
        while (in.position() < end) {
            if (in.at("[")) {
                expressions.add(reading.expressions.readUntil(in.after(in.position())));
            } else if (in.at("SELECT")) {
                throw in.unexpected("a column");
            } else {
                in.take();
            }
        }
    }

    Span where() {
        return in.accept("WHERE") ? expression() : since(in.position());
    }

    Span expression() {
        return spanOf(() -> expressions.add(reading.expressions.read()));
    }

    Span spanOf(Runnable read) {
        int from = in.position();
        read.run();
        return since(from);
    }

    Span since(int from) {
        return new Span(from, in.position());
    }
}
