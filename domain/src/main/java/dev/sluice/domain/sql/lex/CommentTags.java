package dev.sluice.domain.sql.lex;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The tags with which Rails and sqlcommenter name the code that sent a statement: {@code controller:users,action:show}. */
final class CommentTags {
    private static final Pattern TAG = Pattern.compile(
            "(?<=[*,]|[*,] )(controller|action|job)(:[A-Za-z][\\w:/.-]{0,79}+|='[A-Za-z][\\w:/.%-]{0,79}+')(?= ?[*,])");

    private CommentTags() {}

    /** What may be shown of a comment's text: those tags, or else a question mark. */
    static String in(String comment) {
        String tags = TAG.matcher(comment).results().map(MatchResult::group).collect(Collectors.joining(","));
        return tags.isEmpty() ? "?" : tags;
    }
}
