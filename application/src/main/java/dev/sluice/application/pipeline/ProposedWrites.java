package dev.sluice.application.pipeline;

import dev.sluice.application.port.in.ProposedWrite;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Visible;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a prompt says, in parts for a page. A ticket keeps them as JSON, which is written and read here. */
public final class ProposedWrites {
    private ProposedWrites() {}

    static Value ofWrite(Stage call, PreviewReport report, Json json) {
        Preview preview = report.preview();
        SessionEnding ending = preview.ending;
        ProposedWrite.Kind kind = ending != null
                ? ProposedWrite.Kind.END_SESSION
                : call.call().undo != null ? ProposedWrite.Kind.UNDO : ProposedWrite.Kind.WRITE;
        Stream<String> cautions = Stream.concat(
                preview.said(Preview.Topic.IRREVERSIBLE).stream().map(text -> "Cannot be taken back: " + text),
                preview.said(Preview.Topic.UNKNOWN).stream().map(text -> "Not known: " + text));
        return asked(kind, call, json)
                .put(
                        "effects",
                        lines(
                                ending == null
                                        ? EffectWording.phrases(preview.effects())
                                        : List.of(SessionPrompt.effect(ending))))
                .put("rows", new Value.Arr(report.sample()))
                .put("whole_rows", !call.connection().engine().speaksSql())
                .put("undoable", preview.isUndoable())
                .put("undoing", Visible.line(ApprovalPrompt.undoing(call, preview)))
                .put("cautions", lines(cautions.toList()))
                .put("notes", lines(ending == null ? preview.said(Preview.Topic.NOTE) : SessionPrompt.notes(ending)))
                .build();
    }

    static Value ofExport(Stage call, String effect, String caution, Json json) {
        return asked(ProposedWrite.Kind.EXPORT, call, json)
                .put("effects", lines(List.of(effect)))
                .put("cautions", lines(List.of(caution)))
                .build();
    }

    public static ProposedWrite read(Value parts) {
        return new ProposedWrite(
                ProposedWrite.Kind.valueOf(text(parts, "kind")),
                text(parts, "connection"),
                text(parts, "engine"),
                Trees.text(parts, "schema"),
                Trees.text(parts, "target"),
                Trees.text(parts, "reason"),
                text(parts, "statement"),
                Trees.text(parts, "params"),
                Trees.texts(parts, "effects"),
                Trees.items(parts, "rows").stream()
                        .map(row -> new ProposedWrite.Row(
                                Visible.line(text(row, "table")),
                                side(row, "before"),
                                side(row, "after"),
                                text(parts, "whole_rows").equals("true")))
                        .toList(),
                text(parts, "undoable").equals("true"),
                text(parts, "undoing"),
                Trees.texts(parts, "cautions"),
                Trees.texts(parts, "notes"),
                Trees.texts(parts, "needs"));
    }

    private static Fields asked(ProposedWrite.Kind kind, Stage call, Json json) {
        Request request = call.request();
        return new Fields()
                .put("kind", kind.name())
                .put("connection", call.connection().name())
                .put("engine", call.connection().engine().title())
                .put("schema", visible(call.schema()))
                .put("target", visible(request.target()))
                .put("reason", visible(request.writing().reason()))
                .put("statement", visible(QuotedCall.asked(call)))
                .put(
                        "params",
                        request.params().isEmpty() ? null : Visible.line(json.write(new Value.Arr(request.params()))))
                .put("needs", Value.texts(Permission.labels(call.call().needs.permissions())));
    }

    private static Value lines(List<String> texts) {
        return Value.texts(texts.stream().map(Visible::line).toList());
    }

    private static @Nullable String visible(@Nullable String text) {
        return text == null ? null : String.join("\n", Visible.lines(text));
    }

    private static String text(Value parts, String key) {
        return Objects.requireNonNullElse(Trees.text(parts, key), "");
    }

    private static @Nullable Value side(Value row, String key) {
        Value side = Trees.at(row, key);
        return side instanceof Value.Null ? null : side;
    }
}
