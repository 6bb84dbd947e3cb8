"""Gives each answer its verdict and its points, from all that the runs have shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from graders.checks.model.key import Key
from graders.checks.source.program import Program
from graders.marking import wording
from graders.marking.answer import Answer, Retest
from graders.marking.credit import Credit, credit, for_its_effort
from graders.marking.result import Outcome
from graders.marking.retyped import Replies, is_retyped
from graders.repair.investigation import Investigation


@dataclass(frozen=True)
class Evidence:
    key: Key
    program: Program
    answers: Mapping[str, Answer]
    retests: dict[str, list[Retest]] = field(default_factory=dict)
    built_on_theirs: dict[str, list[Replies]] = field(default_factory=dict)  # see retyped.py

    def follows_through(self, id: str) -> bool:
        """Whether it is wrong only because an earlier answer is."""
        answer, retests = self.answers[id], self.retests.get(id, [])
        if answer.finding.right or any(retest.finding.right for retest in retests):
            return not answer.finding.right
        given = [answer.replies, *(retest.replies for retest in retests)]
        pairs = product(given, self.built_on_theirs.get(id, ()))
        return any(is_retyped(answer.question, theirs, built) for theirs, built in pairs)

    def causes(self, id: str) -> tuple[str, ...]:
        """The answers that it depends on and that have a mistake of their own."""
        built_on = {each.id for each in self.key.foundations({id})}
        for used in (self.program.uses(id), built_on):
            wrong = (x for x in self.answers if x in used and not self.answers[x].finding.right)
            if found := [x for x in wrong if x != id and not self.follows_through(x)]:
                return tuple(dict.fromkeys(self.shares_fix_with(x) or x for x in found))
        return ()

    def shares_fix_with(self, id: str) -> str:
        return max((retest.shares_fix_with for retest in self.retests.get(id, ())), default="")


def outcomes(evidence: Evidence) -> list[Outcome]:
    found = {id: _outcome(evidence, answer) for id, answer in evidence.answers.items()}
    key, sharing = evidence.key, dict[str, list[str]]()
    for id in evidence.retests:
        earlier = evidence.shares_fix_with(id)
        if earlier and found[id].verdict == found[earlier].verdict == "wrong":
            group = sharing.setdefault(earlier, [earlier])
            lost = sum(key.question(each).points - found[each].score for each in group)
            found[earlier], found[id] = _charged_once(key, found[earlier], found[id], lost)
            group.append(id)
    return list(found.values())


def _outcome(evidence: Evidence, answer: Answer) -> Outcome:
    question, program = answer.question, evidence.program
    id = question.id
    if answer.finding.right:
        return wording.right(answer, program)
    if evidence.follows_through(id):
        return wording.follow_through(answer, evidence.causes(id), program)

    def earned(retest: Retest) -> Credit:
        found = retest.investigation
        full = credit(question, found, evidence.key.one_edit_share)
        return for_its_effort(full, found, program.with_cells(found.cells), question)

    retest = max(_fair_retests(answer, evidence.retests.get(id, [])), key=lambda x: earned(x).share)
    if retest.investigation.shared_edit and id in map(evidence.shares_fix_with, evidence.retests):
        found = retest.investigation  # another answer has shown where the fault is
        retest = replace(retest, investigation=replace(found, edit=found.shared_edit))
    has_failed = answer.finding.remarks or retest.investigation.changes
    if retest.finding.blank and not has_failed:
        return wording.not_answered(answer, program)
    causes = evidence.causes(id) if retest.replies != answer.replies else ()
    return wording.wrong(answer, retest, earned(retest), causes, program)


def _fair_retests(answer: Answer, retests: Sequence[Retest]) -> list[Retest]:
    """An answer is marked with the earlier ones right, unless putting those in broke its code."""

    def crashes(each: Answer | Retest) -> int:
        compared = zip(each.replies, each.finding.comparisons, strict=True)
        return sum(
            bool(reply.failure or each.finding.blank) for reply, x in compared if not x.right
        )

    if retests and min(map(crashes, retests)) <= crashes(answer):
        return list(retests)
    replies, finding = answer.replies, answer.finding
    return [Retest(replies, finding, Investigation(replies, finding)), *retests]


def _charged_once(
    key: Key, first: Outcome, later: Outcome, lost_already: float
) -> tuple[Outcome, Outcome]:
    """One change fixes both answers, so together they lose what the costlier one would lose alone.

    Otherwise, to rewrite only the first of them would lower the total.
    """
    points = key.question(later.id).points
    further = max(0, round(points - later.score - lost_already, 2))
    moved = min(further, first.score)
    if moved:
        reason = f"{first.credit} The same mistake is in `{later.id}`, but costs points only here."
        first = replace(first, score=round(first.score - moved, 2), credit=reason)
    said = f"This has the same mistake as `{first.id}`, in code that both of them use."
    later = replace(later, score=round(points - further + moved, 2), causes=(first.id,))
    if later.score < points:
        return first, replace(later, credit=f"{said} You lose points for it only once.")
    said += " You lose no more points for it here."
    kept = Outcome(later.id, points, "follow-through", said, causes=later.causes)
    return first, replace(kept, code=later.code, line=later.line, digest=later.digest)
