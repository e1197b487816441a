package dev.sluice.domain.sql.dialect.mysql;

import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Redaction;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lets through the known counter and lock lines of {@code SHOW ENGINE INNODB STATUS}, and its statements without their
 * literals. The rest dumps locked records as hex and as text, whatever masking and table rules say of them.
 *
 * @param isOpen null if no table is closed. Otherwise no statement is shown, since its database is not told.
 */
record InnodbStatus(Dialect dialect, @Nullable Predicate<TableName> isOpen) implements MaskPlan {
    /** Whole lines. A {@code #} is a number, and a {@code ~} any run of numbers, punctuation and {@link #UNITS}. */
    private static final String LINES = """
            BACKGROUND THREAD|SEMAPHORES|LATEST (DETECTED DEADLOCK|FOREIGN KEY ERROR)|TRANSACTIONS|FILE I/O|LOG
            INSERT BUFFER AND ADAPTIVE HASH INDEX|BUFFER POOL AND MEMORY|ROW OPERATIONS|END OF INNODB MONITOR OUTPUT
            \\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d \\w+( INNODB MONITOR OUTPUT| Transaction:)?
            Per second averages calculated from the last # seconds
            srv_master_thread (loops:|log flush and writes:)~
            OS WAIT ARRAY INFO: (reservation|signal) count~
            (RW-(shared|excl|sx) spins|Spin rounds per wait)~
            Trx id counter #|History list length #|LIST OF TRANSACTIONS FOR EACH SESSION:
            Purge done for trx's n:o < # undo n:o < # state: [a-z ]+
            \\*{3} (\\(#\\) )?(TRANSACTION|HOLDS THE LOCK\\(S\\)|WAITING FOR THIS LOCK TO BE GRANTED|CONFLICTING WITH):
            \\*{3} WE ROLL BACK TRANSACTION \\(#\\)
            (---)?TRANSACTION (#|\\(0x\\p{XDigit}+\\)), (not started|ACTIVE( \\(PREPARED\\))? # sec[a-z ]*)
            mysql tables in use #, locked #
            (LOCK WAIT |ROLLING BACK |COMMITTING )?# lock struct\\(s\\), heap size #, # row lock\\(s\\)(, undo log entries #)?
            -+ TRX HAS BEEN WAITING # \\w+ FOR THIS LOCK TO BE GRANTED:
            Trx read view will not see trx with id >= #, sees < #
            RECORD LOCKS space id # page no # n bits # index \\S+ of table \\S+ trx id # lock[_ ]mode [XS][a-z ]*
            TABLE LOCK table \\S+ trx id # lock mode [A-Z-]+( waiting)?
            Foreign key constraint fails for table \\S+
            Pending (normal aio reads|flushes|reads|writes)~
            # (OS file reads|reads/s|hash searches/s|log i/o's done|pending log \\w+)~
            (Ibuf: size|Hash table size)~
            (Log (sequence number|buffer (assigned|completed) up to|written up to|flushed up to|capacity( used)?))~
            (Added dirty pages up to|Pages flushed up to|Last checkpoint at)~
            (Total large memory allocated|Dictionary memory allocated|Buffer pool size|Free buffers|Database pages)~
            (Old database pages|Modified db pages|Percent of dirty pages\\(LRU & free pages\\)|Max dirty pages percent)~
            (Pages made young|Pages read|Buffer pool hit rate|LRU len|I/O sum|# youngs/s)~
            # (queries inside InnoDB|read views open inside InnoDB|RW transactions active inside InnoDB|inserts/s)~
            Number of (system )?rows inserted~""";

    private static final String UNITS = """
            srv_active srv_shutdown srv_idle rounds OS waits RW shared excl sx aio reads writes fsync fsyncs log buffer
            pool file avg bytes read s non hash searches i o second pending chkp free list len seg size merges node heap has
            LRU flush single page not young youngs created written creates ahead evicted without access Random making
            rate unzip_LRU cur unzip sum queries in queue updated deleted updates deletes""";

    private static final Pattern KNOWN = Pattern.compile(LINES.lines()
            .collect(Collectors.joining("|"))
            .replace("#", "[0-9]+(?:\\.[0-9]+)?")
            .replace("~", "(?:[-0-9 .,:;/'()\\[\\]]|(?:" + String.join("|", Words.of(UNITS)) + ")\\b)*+"));

    /** The client's host, account and state follow. Then comes its statement, if it runs one. */
    private static final Pattern THREAD = Pattern.compile("M\\w+ thread id [0-9]+(?=, OS thread handle)");

    private static final Pattern STATEMENT =
            Pattern.compile("(?i)\\s*(?:/\\*|\\(|(?:SELECT|INSERT|UPDATE|DELETE|REPLACE|WITH|ALTER|CREATE|CALL)\\b)");

    /** What the server writes after a statement, the dump of a record included. */
    private static final Pattern AFTER_STATEMENT = Pattern.compile(
            "\\*{3} |---|Trx read view|Foreign key|TABLE LOCK|(?i:Record lock)|DATA TUPLE|PHYSICAL| *[0-9]+: ");

    /** Every place in {@link #LINES} that names a table or its index. */
    private static final Pattern NAMES = Pattern.compile("(?:(?<= )index \\S+ of |(?<=LOCK |fails for ))table (\\S+)");

    private static final Pattern PLAIN_TABLE = Pattern.compile("`([^`]+)`\\.`([^`]+)`:?");

    InnodbStatus(Dialect dialect) {
        this(dialect, null);
    }

    @Override
    public MaskPlan closingAllBut(Predicate<TableName> open) {
        return new InnodbStatus(dialect, open);
    }

    /** The report is the only cell with several lines. */
    @Override
    public Value apply(String key, Value value, Consumer<String> masked) {
        return value instanceof Value.Text(String text) && text.contains("\n") ? Value.of(shown(text)) : value;
    }

    private String shown(String report) {
        List<String> lines = report.lines().map(String::stripTrailing).toList();
        List<String> shown = new ArrayList<>();
        int at = 0;
        while (at < lines.size()) {
            String line = lines.get(at++);
            Matcher thread = THREAD.matcher(line);
            if (thread.lookingAt()) {
                shown.add(thread.group());
                int start = at;
                while (at < lines.size()
                        && !AFTER_STATEMENT.matcher(lines.get(at)).lookingAt()) {
                    at++;
                }
                String statement = String.join("\n", lines.subList(start, at));
                if (isOpen == null && STATEMENT.matcher(statement).lookingAt()) {
                    shown.add(Redaction.underAnyModes(statement, dialect));
                }
            } else if (KNOWN.matcher(line).matches()) {
                shown.add(NAMES.matcher(line).replaceFirst(names -> mayName(names.group(1)) ? "$0" : "table (closed)"));
            }
        }
        shown.add("(Sluice has left out records, " + (isOpen == null ? "literals" : "statements")
                + " and the lines that it does not know.)");
        return String.join("\n", shown);
    }

    private boolean mayName(String quoted) {
        Matcher name = PLAIN_TABLE.matcher(quoted);
        return isOpen == null || (name.matches() && isOpen.test(new TableName(name.group(1), name.group(2))));
    }
}
