#include "file_dialog.h"

#include <QFileDialog>

namespace loopscope {

void askForPath(QWidget *parent, const PathQuestion &question,
                std::function<void(const QString &)> onChosen)
{
    auto *dialog = new QFileDialog(parent, question.title, question.start, question.filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    if (question.kind == PathQuestion::Kind::Save) {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix(QFileInfo(question.start).suffix()); // or the filter would hide it
    } else {
        dialog->setFileMode(question.kind == PathQuestion::Kind::Folder
                                ? QFileDialog::Directory
                                : QFileDialog::ExistingFile);
    }
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(onChosen));
    dialog->open();
}

} // namespace loopscope
