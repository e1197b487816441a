package dev.sluice.application.pipeline;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.answer.AnswerSink;
import dev.sluice.application.answer.PageContinuity;
import dev.sluice.domain.guard.RowOrder;
import dev.sluice.domain.value.Json;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Leads from a call's cursor to its page, and from the page to the next cursor. */
final class Paging {
    private final Json json;

    Paging(Json json) {
        this.json = json;
    }

    /** Makes a SQL {@code target} go on after the last key shown, so that no change to earlier rows can move a page. */
    Stage.Judged orderByKey(Stage.Judged call) {
        if (call.request().query() != null
                || call.request().reading().explain()
                || call.request().reading().export() != null
                || !call.connection().engine().speaksSql()) {
            return call;
        }
        String position = bookmark(call).position();
        if (position != null && !KeyPage.isPosition(position)) {
            return call;
        }
        Optional<KeyedRead> keyed = KeyedRead.find(call, position, json);
        if (position != null && keyed.isEmpty()) {
            throw PageContinuity.stale();
        }
        return keyed.map(read -> new Stage.Judged(call.admitted(), read.operation(), read.page()))
                .orElse(call);
    }

    /** Where the store is to start, if not at the beginning. */
    @Nullable
    String position(Stage call) {
        KeyPage keyPage = keyPage(call);
        return keyPage == null ? bookmark(call).position() : Long.toString(keyPage.skip());
    }

    /** Has the sink filled, and ends its answer. */
    Answer.Data page(Stage call, AnswerSink sink, Consumer<AnswerSink> fill) {
        PageContinuity continuity = new PageContinuity(
                bookmark(call).witness(),
                () -> call instanceof Stage.Permitted read ? read.operation().rowOrder() : RowOrder.UNKNOWN);
        sink.continueBy(continuity);
        fill.accept(sink);
        return sink.finish((given, count) -> {
            String position = given != null ? given : Long.toString(Cursors.offset(position(call)) + count);
            KeyPage keyPage = keyPage(call);
            if (keyPage != null) {
                position = keyPage.next(Cursors.offset(position), continuity::lastCell, json);
            }
            return Cursors.encode(position, continuity.witness(), call.identity(json));
        });
    }

    private static @Nullable KeyPage keyPage(Stage call) {
        return call instanceof Stage.Permitted read ? read.judged().keyPage() : null;
    }

    private Cursors.Bookmark bookmark(Stage call) {
        String cursor = call.request().reading().cursor();
        return cursor == null ? Cursors.Bookmark.START : Cursors.decode(cursor, call.identity(json));
    }
}
